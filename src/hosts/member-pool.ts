import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { linkAbort } from '../basics/linked-abort.js';
import { type Host, type HostPool, type Lease, NoHostError, type Terms } from './host.js';

/** `tidy` follows the release, and never rejects. `unfit` holds for this key only, and `retired` for good. */
export type Offer =
  | { kind: 'leased'; lease: Lease; tidy(): Promise<void> }
  | { kind: 'busy' }
  | { kind: 'unfit' | 'retired'; why: string };

/** A place for one episode at a time. */
export interface Member {
  readonly name: string;
  offer(key: string, prepare: (host: Host) => Promise<void>, signal: AbortSignal, terms?: Terms): Promise<Offer>;
  close(): Promise<void>;
}

interface Place {
  member: Member;
  /** Settles when the member is free again. */
  inUse: Promise<void> | undefined;
  askAgainMs: number;
  retired: string | undefined;
  unfit: Map<string, string>;
}

const BUSY_PAUSE_MS = 5000;

/** Lends each episode the first member that is free and can take it. */
export class MemberPool implements HostPool {
  readonly #places: Place[];
  readonly #closing = new AbortController();

  constructor(
    members: readonly Member[],
    readonly identity: string,
    readonly capacity: number,
    private readonly log: (text: string) => void,
  ) {
    this.#places = members.map((member) => ({
      member,
      inUse: undefined,
      askAgainMs: 0,
      retired: undefined,
      unfit: new Map(),
    }));
    setMaxListeners(0, this.#closing.signal);
  }

  async lease(
    key: string,
    prepare: (host: Host) => Promise<void>,
    signal?: AbortSignal,
    terms?: Terms,
  ): Promise<Lease> {
    const { signal: ending, unlink } = linkAbort(this.#closing.signal, signal);
    try {
      for (; ; await sleep(100)) {
        ending.throwIfAborted();
        const able = this.#places.filter(({ retired, unfit }) => retired === undefined && !unfit.has(key));
        if (able.length === 0) throw new NoHostError(this.#whyNone(key));
        const place = able.find(({ inUse, askAgainMs }) => !inUse && askAgainMs <= performance.now());
        const lease = place && (await this.#ask(place, key, () => place.member.offer(key, prepare, ending, terms)));
        if (!lease) continue;
        // The member may heed the signal until it is free again.
        void Promise.resolve(place.inUse).then(unlink);
        return lease;
      }
    } catch (error) {
      unlink();
      throw error;
    }
  }

  /** Waits until every host has been cleaned. */
  async close(): Promise<void> {
    this.#closing.abort(new Error('The hosts have been closed.'));
    await Promise.all(this.#places.map(({ inUse }) => inUse));
    await Promise.all(this.#places.map(({ member }) => member.close()));
  }

  async #ask(place: Place, key: string, ask: () => Promise<Offer>): Promise<Lease | undefined> {
    let free = (): void => {};
    place.inUse = new Promise((resolve) => {
      free = () => {
        place.inUse = undefined;
        resolve();
      };
    });
    const offer = await ask().catch((error: unknown) => {
      free();
      throw error;
    });
    if (offer.kind === 'leased') return this.#handOver(offer, free);
    if (offer.kind === 'retired') place.retired = offer.why;
    if (offer.kind === 'unfit') place.unfit.set(key, `${place.member.name}: ${offer.why}`);
    if (offer.kind === 'busy') {
      if (place.askAgainMs === 0) this.log(`${place.member.name} is held by another controller. Waiting for it.`);
      place.askAgainMs = performance.now() + BUSY_PAUSE_MS;
    }
    free();
    return undefined;
  }

  /** The release does not wait for the cleaning, so that an episode's result is on disk before that begins. */
  #handOver({ lease, tidy }: Extract<Offer, { kind: 'leased' }>, free: () => void): Lease {
    const { signal } = this.#closing;
    let released: Promise<void> | undefined;
    const release = (): Promise<void> => {
      signal.removeEventListener('abort', release);
      if (!released) {
        released = lease.release();
        void released.then(tidy, tidy).finally(free);
      }
      return released;
    };
    signal.addEventListener('abort', release);
    if (signal.aborted) void release();
    return { host: lease.host, release };
  }

  #whyNone(key: string): string {
    const reasons = this.#places.map(({ retired, unfit }) => retired ?? unfit.get(key));
    return `No host can run it. ${[...new Set(reasons)].join('. ')}`;
  }
}
