import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../core/log.js';
import { linkAbort } from '../core/util/linked-abort.js';
import { type Machine, place, placementShortfall } from './fleet-placement.js';
import {
  type FleetLease,
  type FleetMember,
  type FleetStage,
  type Host,
  type HostPool,
  type Lease,
  type LeaseRequirements,
  NoHostError,
} from './host.js';
import { type LeasedMember, prepareFleet, releaseAll } from './remote/fleet.js';

/** `cleanUp` follows the release, and never rejects. `unfit` holds for this key only, and `retired` for good. */
export type LeaseAttempt =
  | { kind: 'leased'; lease: Lease; cleanUp(): Promise<void> }
  | { kind: 'busy' }
  | { kind: 'unfit' | 'retired'; why: string };

/** Provides a host to one episode at a time. */
export interface HostProvider {
  readonly name: string;
  /** For one of the user's hosts, which can be one member of a fleet. */
  readonly machine?: Machine;
  /** For a slot of the lab, which can hold a whole fleet. */
  readonly lab?: Pick<HostPool, 'leaseFleet' | 'fleetShortfall'>;
  tryLease(
    key: string,
    prepare: (host: Host) => Promise<void>,
    signal: AbortSignal,
    requirements?: LeaseRequirements,
  ): Promise<LeaseAttempt>;
  close(): Promise<void>;
}

interface ProviderState {
  provider: HostProvider;
  machine: Machine | undefined;
  /** Settles when the provider is free again. */
  inUse: Promise<void> | undefined;
  askAgainMs: number;
  retired: string | undefined;
  unfit: Map<string, string>;
}

const BUSY_PAUSE_MS = 5000;

const isFree = ({ inUse, askAgainMs }: ProviderState): boolean => !inUse && askAgainMs <= performance.now();

/** Leases each episode a host from the first provider that is free and can take it. */
export class InventoryPool implements HostPool {
  readonly #states: ProviderState[];
  readonly #closing = new AbortController();
  /** The fleets that wait for hosts. Later leases wait behind them, or they might never find enough free at once. */
  readonly #waitingFleets = new Set<object>();

  constructor(
    providers: readonly HostProvider[],
    readonly identity: string,
    readonly capacity: number,
    private readonly log: Log,
  ) {
    this.#states = providers.map((provider) => ({
      provider,
      machine: provider.machine,
      inUse: undefined,
      askAgainMs: 0,
      retired: undefined,
      unfit: new Map(),
    }));
  }

  async lease(
    key: string,
    prepare: (host: Host) => Promise<void>,
    signal?: AbortSignal,
    requirements?: LeaseRequirements,
  ): Promise<Lease> {
    const { signal: ending, unlink } = linkAbort(this.#closing.signal, signal);
    const ahead = [...this.#waitingFleets];
    try {
      for (; ; await sleep(100)) {
        ending.throwIfAborted();
        const able = this.#states.filter(({ retired, unfit }) => retired === undefined && !unfit.has(key));
        if (able.length === 0) throw new NoHostError(this.#whyNone([key]));
        if (ahead.some((fleet) => this.#waitingFleets.has(fleet))) continue;
        const state = able.find(isFree);
        const lease = state && (await this.#ask(state, key, prepare, ending, requirements));
        if (!lease) continue;
        // The provider may watch the signal until it is free again.
        void Promise.resolve(state.inUse).then(unlink);
        return lease;
      }
    } catch (error) {
      unlink();
      throw error;
    }
  }

  /** A fleet is all on the user's hosts, or all in the lab. */
  async leaseFleet(
    members: readonly FleetMember[],
    stages: readonly FleetStage[],
    signal?: AbortSignal,
  ): Promise<FleetLease> {
    const { signal: ending, unlink } = linkAbort(this.#closing.signal, signal);
    const keyOf = ({ role }: FleetMember): string => JSON.stringify([role, stages.map(({ key }) => key)]);
    const accepts = ({ retired, unfit }: ProviderState, member: FleetMember): boolean =>
      retired === undefined && !unfit.has(keyOf(member));
    const labs = this.#states.filter(({ provider: { lab } }) => lab && lab.fleetShortfall(members) === undefined);
    const turn = {};
    this.#waitingFleets.add(turn);
    try {
      for (; ; await sleep(100)) {
        ending.throwIfAborted();
        if (labs.length === 0 && !place(members, this.#states, accepts)) {
          throw new NoHostError(this.#whyNone(members.map(keyOf), this.fleetShortfall(members)));
        }
        if (this.#waitingFleets.values().next().value !== turn) continue;
        const placed = place(members, this.#states.filter(isFree), accepts);
        const gathered = placed && (await this.#gather(placed, keyOf, ending));
        if (gathered) {
          this.#waitingFleets.delete(turn);
          return await prepareFleet(gathered, stages, ending);
        }
        const slot = labs.find(isFree);
        const lab = slot?.provider.lab;
        if (!lab) continue;
        this.#waitingFleets.delete(turn);
        const free = occupy(slot);
        const lease = await lab.leaseFleet(members, stages, ending).catch((error: unknown) => {
          free();
          throw error;
        });
        return this.#handOver({ lease, cleanUp: async () => {} }, free);
      }
    } finally {
      this.#waitingFleets.delete(turn);
      unlink();
    }
  }

  fleetShortfall(members: readonly FleetMember[]): string | undefined {
    const own = this.#states.filter(({ retired }) => retired === undefined).map(({ provider }) => provider);
    const lab = own.find((provider) => provider.lab)?.lab;
    const shortfalls = [placementShortfall(members, own), ...(lab ? [lab.fleetShortfall(members)] : [])];
    return shortfalls.includes(undefined) ? undefined : shortfalls.join('. ');
  }

  /** Waits until every host has been cleaned. */
  async close(): Promise<void> {
    this.#closing.abort(new Error('The hosts have been closed.'));
    await Promise.all(this.#states.map(({ inUse }) => inUse));
    await Promise.all(this.#states.map(({ provider }) => provider.close()));
  }

  /** Leases them all or none. Holding some while it waits could deadlock with another controller. */
  async #gather(
    placed: readonly [FleetMember, ProviderState][],
    keyOf: (member: FleetMember) => string,
    signal: AbortSignal,
  ): Promise<LeasedMember[] | undefined> {
    const outcomes = await Promise.allSettled(
      placed.map(async ([member, state]) => {
        const lease = await this.#ask(state, keyOf(member), async () => {}, signal, member.requirements);
        return lease && state.machine ? [{ ...lease, role: member.role, address: state.machine.address }] : [];
      }),
    );
    const leased = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []));
    if (leased.length === placed.length) return leased;
    await releaseAll(leased);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    return undefined;
  }

  async #ask(state: ProviderState, ...request: Parameters<HostProvider['tryLease']>): Promise<Lease | undefined> {
    const [key] = request;
    const free = occupy(state);
    const attempt = await state.provider.tryLease(...request).catch((error: unknown) => {
      free();
      throw error;
    });
    if (attempt.kind === 'leased') return this.#handOver(attempt, free);
    if (attempt.kind === 'retired') state.retired = attempt.why;
    if (attempt.kind === 'unfit') state.unfit.set(key, `${state.provider.name}: ${attempt.why}`);
    if (attempt.kind === 'busy') {
      if (state.askAgainMs === 0) this.log(`${state.provider.name} is held by another controller. Waiting for it.`);
      // Two controllers that each got a part of one fleet must not try again in step.
      state.askAgainMs = performance.now() + BUSY_PAUSE_MS * (1 + Math.random());
    }
    free();
    return undefined;
  }

  /** The release does not wait for the cleaning, so that an episode's result is on disk before that begins. */
  #handOver<Leased extends Lease | FleetLease>(
    { lease, cleanUp }: { lease: Leased; cleanUp(): Promise<void> },
    free: () => void,
  ): Leased {
    const { signal } = this.#closing;
    let released: Promise<void> | undefined;
    const release = (): Promise<void> => {
      signal.removeEventListener('abort', release);
      if (!released) {
        released = lease.release();
        void released.then(cleanUp, cleanUp).finally(free);
      }
      return released;
    };
    signal.addEventListener('abort', release);
    if (signal.aborted) void release();
    return { ...lease, release };
  }

  #whyNone(keys: readonly string[], shortfall?: string): string {
    const reasons = this.#states.flatMap(
      ({ retired, unfit }) => retired ?? keys.flatMap((key) => unfit.get(key) ?? []),
    );
    return `No host can run it. ${[...new Set(reasons), ...(shortfall ? [shortfall] : [])].join('. ')}`;
  }
}

/** Returns the function that frees the provider. */
function occupy(state: ProviderState): () => void {
  let free = (): void => {};
  state.inUse = new Promise((resolve) => {
    free = () => {
      state.inUse = undefined;
      resolve();
    };
  });
  return free;
}
