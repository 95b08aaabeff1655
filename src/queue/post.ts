import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { UsageError } from '../protocol/usage-error.js';
import { PASSWORD_VARIABLE, type QueueAddress } from './address.js';

/** Where idle workers leave word for any controller. */
export const LOBBY = 'lobby';

const PREFIX = 'boxscore';
const DIAL_SECONDS = 10;
/** Longer than the wait of an idle BullMQ worker, so only a connection that has died in silence reaches it. */
const MUTE_SECONDS = 15;
const REDIAL_MS = 500;
const PARTING_MS = 2000;
const UNKEPT = { removeOnComplete: true, removeOnFail: true };

/**
 * A BullMQ queue for each process, with a job for each letter. Letters can be lost or repeated, and `Link` mends that.
 * A broken connection is replaced along with all that stood on it: BullMQ can hang in reconnecting, and in closing then.
 */
export class Post {
  /** The name of this process's own queue. */
  readonly box: string = randomUUID();
  private redis: Redis | undefined;
  private readonly readers = new Map<string, { read(letter: unknown): void; worker?: Worker }>();
  private readonly queues = new Map<string, Queue>();
  private readonly posting = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();
  private pinned: Promise<Job | undefined> | undefined;
  private complaint: string | undefined;

  private constructor(
    readonly address: QueueAddress,
    private readonly log: (text: string) => void,
  ) {}

  static async open(address: QueueAddress, log: (text: string) => void): Promise<Post> {
    const post = new Post(address, log);
    await post.dial().catch(({ message }: Error) => {
      const mend = /NOAUTH|WRONGPASS|password/i.test(message)
        ? `Put its password in ${PASSWORD_VARIABLE}.`
        : 'Check the URL, and that Redis or Valkey is running there.';
      throw new UsageError(`The queue at ${address.shown} cannot be used (${message}). ${mend}`);
    });
    return post;
  }

  get isUp(): boolean {
    return this.redis !== undefined;
  }

  listen(box: string, read: (letter: unknown) => void): void {
    this.readers.set(box, { read });
    this.startReaders();
  }

  send(box: string, letter: object): void {
    void this.inQueue(box, (queue) => queue.add('letter', letter, UNKEPT));
  }

  /** Leaves a letter in the lobby in place of the last one, or only takes that one back. */
  pin(letter?: object): void {
    const last = this.pinned;
    this.pinned = this.inQueue(LOBBY, async (queue) => {
      // A controller may be holding it.
      await (await last)?.remove().catch(() => {});
      return letter && queue.add('letter', letter, { ...UNKEPT, jobId: randomUUID() });
    });
  }

  /** `isDead` also throws away the letters that wait there. */
  forget(box: string, isDead: boolean): void {
    const queue = this.queues.get(box);
    this.queues.delete(box);
    if (!queue) return;
    const emptied = Promise.all(this.posting).then(() => (isDead ? queue.drain() : undefined));
    void this.track(emptied.finally(() => queue.close()));
  }

  async close(): Promise<void> {
    this.closing.abort();
    if (this.pinned) this.pin();
    const parting = async (): Promise<void> => {
      await Promise.all([...this.posting, this.stopReaders()]);
      await this.inQueue(this.box, (queue) => queue.obliterate({ force: true }));
    };
    await Promise.race([parting(), sleep(PARTING_MS, undefined, { ref: false })]);
    this.hangUp();
  }

  private async dial(): Promise<void> {
    const redis = new Redis({
      ...this.address.redis,
      lazyConnect: true,
      retryStrategy: null,
      maxRetriesPerRequest: null,
      socketTimeout: MUTE_SECONDS * 1000,
      disconnectTimeout: 0,
    });
    let timer: NodeJS.Timeout | undefined;
    try {
      await new Promise((resolve, reject) => {
        timer = setTimeout(reject, DIAL_SECONDS * 1000, new Error(`no answer in ${DIAL_SECONDS} seconds`));
        // The event has the cause, and comes first. The write shows up a replica, or a user who may only read.
        redis.on('error', (error: NodeJS.ErrnoException) => reject(new Error(error.message || error.code)));
        const write = (): Promise<unknown> => redis.eval('return redis.call("del", KEYS[1])', 1, `${PREFIX}:none`);
        redis.connect().then(write).then(resolve, reject);
      });
      this.closing.signal.throwIfAborted();
    } catch (error) {
      redis.disconnect();
      throw error;
    } finally {
      clearTimeout(timer);
    }
    this.redis = redis;
    redis.once('end', () => void this.redial());
    this.startReaders();
  }

  private async redial(): Promise<void> {
    const { signal } = this.closing;
    this.hangUp();
    if (!signal.aborted) this.log(`The queue at ${this.address.shown} cannot be reached. Waiting for it.`);
    while (!signal.aborted && !this.redis) {
      await sleep(REDIAL_MS, undefined, { signal })
        .then(() => this.dial())
        .catch(() => {});
    }
    if (!signal.aborted) this.log('The queue is back.');
  }

  private hangUp(): void {
    void this.stopReaders();
    for (const queue of this.queues.values()) queue.close().catch(() => {});
    this.queues.clear();
    this.redis?.disconnect();
    this.redis = undefined;
  }

  private startReaders(): void {
    if (!this.redis) return;
    // A letter is never handed to another reader, so BullMQ's locks have nothing to guard.
    const options = { ...this.shared(this.redis), skipStalledCheck: true, skipLockRenewal: true, runRetryDelay: 500 };
    for (const [box, reader] of this.readers)
      reader.worker ??= new Worker(box, async ({ data }) => reader.read(data), options).on('error', () => {});
  }

  private stopReaders(): Promise<unknown> {
    return Promise.allSettled(
      [...this.readers.values()].map((reader) => {
        const { worker } = reader;
        reader.worker = undefined;
        return worker?.close(true);
      }),
    );
  }

  private async inQueue<Result>(box: string, use: (queue: Queue) => Promise<Result>): Promise<Result | undefined> {
    if (!this.redis) return undefined;
    const queue =
      this.queues.get(box) ??
      new Queue(box, { ...this.shared(this.redis), streams: { events: { maxLen: 1 } } }).on('error', () => {});
    this.queues.set(box, queue);
    return this.track(use(queue));
  }

  private track<Result>(work: Promise<Result>): Promise<Result | undefined> {
    const tracked = work
      .catch(({ name, message }: Error) => {
        const complaint = message.split(' script: ')[0];
        if (name === 'ReplyError' && complaint !== this.complaint) this.log(`The queue refuses a write: ${complaint}`);
        this.complaint = complaint;
        return undefined;
      })
      .finally(() => this.posting.delete(tracked));
    this.posting.add(tracked);
    return tracked;
  }

  /** The check would warn of an eviction policy, which can only lose letters. */
  private shared(connection: Redis): { connection: Redis; prefix: string; skipVersionCheck: boolean } {
    return { connection, prefix: PREFIX, skipVersionCheck: true };
  }
}
