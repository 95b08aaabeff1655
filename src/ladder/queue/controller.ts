import { randomUUID } from 'node:crypto';
import { VERSION } from '../../core/version.js';
import type { WorkerRecord } from '../../receipts/formats/plan.js';
import { count } from '../../report/document/words.js';
import { checkoutText } from '../../report/sections/amendment-words.js';
import { mostAtOnce } from '../plan/providers.js';
import type { RunContext } from '../run/context.js';
import type { OpenExecutor } from '../run/open-executor.js';
import { freezeLocalModels, hostsOf, requireAlike } from './admission.js';
import type { RedisConnection } from './connection.js';
import { CONTROLLER_KEY, type End, endFor, inboxOf, type Offer, toControllerSchema } from './messages.js';
import { differing, offerOf } from './offer.js';
import { QueueExecutor } from './queue-executor.js';
import { RemoteWorker } from './remote-worker.js';

/** Waits for the first worker that is accepted, since only a worker can check the models and name the image. */
export async function openWorkers(
  connection: RedisConnection,
  context: RunContext,
  due: ReadonlySet<string>,
  concurrency: number | undefined,
): ReturnType<OpenExecutor> {
  const { ladder, signal } = context;
  if (signal.aborted) return 'stopped';
  const most =
    concurrency ?? Math.min(ladder.plan.episodes.length, mostAtOnce(ladder.providers, new Set(context.playing)));
  const controller = new Controller(connection, context, due, most);
  const { executor, accepted } = controller;
  while (executor.isEmpty && !signal.aborted) await executor.nextChange(signal);
  if (signal.aborted) return executor.close().then(() => 'stopped');
  const facts = { hosts: hostsOf(accepted), concurrency: most, workers: [...accepted] };
  return { executor, facts, onBegun: () => controller.begin() };
}

/** Admits workers for one start of a run, and records them in `run.json`. */
class Controller {
  readonly executor: QueueExecutor;
  readonly accepted: WorkerRecord[] = [];
  private readonly offer: Offer;
  /** By id. One that has ended stays here, so that its late messages are refused. */
  private readonly workers = new Map<string, RemoteWorker>();
  private readonly admitting = new AbortController();
  private readonly closing = new AbortController();
  private recording: Promise<void> | undefined;

  constructor(
    private readonly connection: RedisConnection,
    private readonly context: RunContext,
    private readonly due: ReadonlySet<string>,
    most: number,
  ) {
    this.offer = offerOf(context, context.folder.run.plan_sha256);
    this.executor = new QueueExecutor(most, () => this.close());
    const { redis, beatMs } = connection;
    const id = randomUUID();
    void connection.everyBeat(this.admitting.signal, () =>
      connection.write(redis.set(CONTROLLER_KEY, id, 'PX', Math.ceil(3 * beatMs))),
    );
    this.admitting.signal.addEventListener('abort', () => void connection.write(redis.del(CONTROLLER_KEY)));
    void connection.consume(inboxOf(id), this.closing.signal, (message) => this.receive(message));
    connection.onOutage = (reason) => this.endAll({ reason });
    context.signal.addEventListener('abort', () => {
      this.admitting.abort();
      if (!connection.isUp) this.endAll({ reason: 'it was stopped' });
      for (const worker of this.workers.values()) worker.run('stop', {}).catch(() => {});
    });
    this.sayIfWaiting();
  }

  begin(): void {
    this.recording = Promise.resolve();
    this.record();
  }

  private async close(): Promise<void> {
    this.admitting.abort();
    this.closing.abort();
    this.endAll({ reason: this.context.signal.aborted ? 'it was stopped' : 'it is over' });
    await Promise.all([this.recording, ...[...this.workers.values()].map((worker) => worker.settled())]);
  }

  private endAll(end: End): void {
    for (const worker of this.workers.values()) worker.end(end);
  }

  private receive(raw: unknown): void {
    const message = toControllerSchema.safeParse(raw).data;
    if (!message) return;
    const { from, heartbeat } = message;
    if (heartbeat && !this.workers.has(from) && !this.admitting.signal.aborted) {
      const worker = new RemoteWorker(this.connection, from, heartbeat.name, this.context);
      this.workers.set(from, worker);
      worker.ended.addEventListener('abort', () => this.remove(worker));
      this.admit(worker, heartbeat.boxscore).catch((error: unknown) => worker.end(endFor(error)));
    }
    this.workers.get(from)?.receive(message);
  }

  private async admit(worker: RemoteWorker, boxscore: string): Promise<void> {
    const { name } = worker;
    const { folder, ladder, log } = this.context;
    if (boxscore !== VERSION) throw differing([`boxscore: the run has ${VERSION}, the worker ${boxscore}`]);
    const report = await worker.run('join', this.offer);
    requireAlike(folder.run, this.accepted, report);
    await worker.run('check', { models: [...this.due].filter((model) => !folder.ledger.totals.isFrozen(model)) });
    worker.ended.throwIfAborted();
    // Another may have become the first in the meantime.
    requireAlike(folder.run, this.accepted, report);
    freezeLocalModels(folder.run, report);
    const { local: _, unfit, ...facts } = report;
    const record = { worker: name, ...facts };
    if (!this.accepted.some((each) => JSON.stringify(each) === JSON.stringify(record))) this.accepted.push(record);
    this.record();
    log(`Worker ${name} has joined: ${count(report.concurrency, 'episode')} at a time, on ${report.hosts}.`);
    const { commit } = ladder.checkout;
    if (commit && report.commit && commit !== report.commit)
      log(`Worker ${name} has other code than the controller: ${checkoutText(report)}.`);
    for (const [id, why] of Object.entries(unfit)) log(`Worker ${name} cannot play ${id}. ${why}.`);
    this.executor.add(worker, report.concurrency, Object.keys(unfit));
  }

  private record(): void {
    const { folder } = this.context;
    const start = folder.run.starts.at(-1);
    if (!this.recording || !start || start.workers?.length === this.accepted.length) return;
    const [was, now] = [start.hosts, hostsOf(this.accepted)];
    Object.assign(start, { hosts: now, workers: [...this.accepted] });
    const amendments = was === now ? [] : [{ at: new Date().toISOString(), kind: 'hosts', was, now } as const];
    // A write that fails stops the run by itself.
    this.recording = folder.amend(...amendments).catch(() => {});
  }

  private remove(worker: RemoteWorker): void {
    this.executor.remove(worker);
    if (this.admitting.signal.aborted) return;
    const { reason, refused }: End = worker.ended.reason;
    for (const line of `Worker ${worker.name} ${refused ? 'is refused.' : 'is lost:'} ${reason}`.split('\n'))
      this.context.log(line);
    this.sayIfWaiting();
  }

  private sayIfWaiting(): void {
    if (this.executor.isEmpty)
      this.context.log(
        `Waiting for a worker. Start one with: boxscore worker --queue ${this.connection.address.shown}`,
      );
  }
}
