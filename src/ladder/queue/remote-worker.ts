import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Queue } from 'bullmq';
import { type EpisodeKey, type EpisodeOutcome, unscoredOutcome } from '../../receipts/formats/results.js';
import type { RunContext } from '../run/context.js';
import type { TryRecorder } from '../run/executor.js';
import type { RedisConnection } from './connection.js';
import {
  BEATS,
  type Data,
  dispatch,
  type End,
  endFor,
  type Handlers,
  inboxOf,
  JOBS,
  type Jobs,
  REQUESTS,
  type Requests,
  type Result,
  type ToController,
} from './messages.js';
import { Patched } from './patch.js';
import { type OpenTry, requestHandlers } from './request-handlers.js';

interface OpenJob {
  name: string;
  data: object;
  /** For how many beats it has waited in the queue. */
  waited: number;
  finish(result: unknown): void;
  reject(reason: unknown): void;
}

/** One worker as its controller sees it. Each has a BullMQ queue of its own, so the controller chooses who gets a try. */
export class RemoteWorker {
  private readonly ending = new AbortController();
  /** Aborts with an `End`. Nothing that the worker sends is accepted after that. */
  readonly ended: AbortSignal = this.ending.signal;
  private readonly queue: Queue;
  private readonly jobs = new Map<string, OpenJob>();
  private readonly tries = new Map<string, OpenTry>();
  private readonly handlers: Handlers<Requests>;
  /** By request id, so that a repeated request is carried out only once. */
  private readonly responses = new Map<number, Promise<unknown>>();
  private answered = 0;

  constructor(
    private readonly connection: RedisConnection,
    readonly id: string,
    readonly name: string,
    context: RunContext,
  ) {
    setMaxListeners(0, this.ended);
    this.handlers = {
      ...requestHandlers(context, name, this.tries, this.ended),
      finish: async ({ job, result }) => {
        this.jobs.get(job)?.finish(result);
        this.jobs.delete(job);
      },
    };
    this.queue = connection.queue(id);
    const stallChecker = connection.worker(id).on('stalled', (jobId) => {
      const job = this.jobs.get(jobId);
      // Its lock took the first half of the allowed silence to expire.
      if (job) job.waited = BEATS / 2;
    });
    stallChecker.startStalledCheckTimer().catch(() => {});
    void connection.everyBeat(this.ended, () => Promise.all([...this.jobs].map(([id, job]) => this.watch(id, job))));
    this.ended.addEventListener('abort', () => {
      for (const { reject } of this.jobs.values()) reject(new Error(this.ended.reason.reason));
      this.jobs.clear();
      void this.reply({ end: this.ended.reason });
      void connection.write(stallChecker.close(true));
      void connection.write(this.queue.obliterate({ force: true }).finally(() => this.queue.close()));
    });
  }

  /** Rejects only when the worker is no longer part of the run. */
  run<Name extends keyof Jobs>(name: Name, data: Data<Jobs, Name>): Promise<Result<Jobs, Name>> {
    return new Promise((resolve, reject) => {
      this.ended.throwIfAborted();
      const finish = (result: unknown): void => resolve(JOBS[name].result.parse(result) as Result<Jobs, Name>);
      const jobId = randomUUID();
      this.jobs.set(jobId, { name, data, waited: 0, finish, reject });
      void this.connection.write(this.queue.add(name, data, { jobId }));
    });
  }

  async play(key: EpisodeKey, recorder: TryRecorder): Promise<EpisodeOutcome> {
    this.tries.set(key.id, { key, recorder, transcript: new Patched(), evidence: new Patched() });
    // What a lost worker had sent must be on disk before the try is graded from there.
    const outcome = await this.run('try', key).catch(() => this.settled().then(() => null));
    this.tries.delete(key.id);
    return outcome ?? unscoredOutcome('error', `the worker was lost: ${this.ended.reason?.reason}`);
  }

  receive({ heartbeat, request, end }: ToController): void {
    if (end) this.end(end);
    if (heartbeat) void this.reply(this.ended.aborted ? { end: this.ended.reason } : {});
    if (this.ended.aborted) return;
    this.answered = Math.max(this.answered, heartbeat?.answered ?? 0);
    for (const id of this.responses.keys()) if (id < this.answered) this.responses.delete(id);
    if (!request || request.id < this.answered) return;
    const response = this.responses.get(request.id) ?? dispatch(REQUESTS, this.handlers, request);
    this.responses.set(request.id, response);
    response.then(
      (result) => this.reply({ response: { id: request.id, result } }),
      (error: unknown) => this.end(endFor(error)),
    );
  }

  end(end: End): void {
    this.ending.abort(end);
  }

  /** Resolves when the requests in progress have been carried out. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.responses.values());
  }

  /** BullMQ puts a stalled job back in the queue. A live worker takes it again, so one that stays there means a dead worker. */
  private async watch(jobId: string, job: OpenJob): Promise<void> {
    const state = await this.queue.getJobState(jobId);
    if (!this.jobs.has(jobId)) return;
    job.waited = state === 'waiting' ? job.waited + 1 : 0;
    if (job.waited > BEATS) this.end({ reason: `no response for ${this.connection.address.silenceSeconds} seconds` });
    // Redis has restarted without it.
    if (state === 'unknown') await this.connection.write(this.queue.add(job.name, job.data, { jobId }));
  }

  private reply(message: object): Promise<unknown> {
    return this.connection.send(inboxOf(this.id), message);
  }
}
