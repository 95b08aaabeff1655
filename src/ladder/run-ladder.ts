import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Log } from '../core/log.js';
import { UsageError } from '../core/usage-error.js';
import { linkAbort } from '../core/util/linked-abort.js';
import { readInventory } from '../hosts/inventory.js';
import type { LabOptions } from '../hosts/lab/pool.js';
import { RunFolder } from '../receipts/folder/run-folder.js';
import type { RunReceipts } from '../receipts/folder/stored-run.js';
import { isPending } from '../receipts/formats/results.js';
import { connectContestant } from './plan/contestants.js';
import { type CapSetting, resolveCap } from './plan/cost-cap.js';
import { type FrozenLadder, freezeLadder } from './plan/freeze.js';
import type { Ladder } from './plan/ladder-file.js';
import { providersByModel } from './plan/providers.js';
import { calledSpecs, selectedSpecs } from './plan/roster.js';
import { type QueueOptions, readQueueAddress } from './queue/address.js';
import { RunBudget } from './run/budget.js';
import type { RunEvent } from './run/events.js';
import { connectLadder, type RunInputs, scrubberFor } from './run/inputs.js';
import { prepareLocalModels, unloadLocalModel } from './run/local-models.js';
import { type OpenExecutor, openLocalExecutor } from './run/open-executor.js';
import { startRun } from './run/start-run.js';
import { writeHtmlReport } from './run/write-reports.js';

export interface RunOptions {
  /** The run folder. If it holds the same plan, that run is resumed. By default a new one under `receipts/`. */
  out?: string;
  /** A hosts file. By default the run uses the lab. */
  hosts?: string;
  /** A Redis or Valkey URL. Workers on that queue then play the episodes, on their hosts and with their keys. */
  queue?: string | QueueOptions;
  /** The ids of the models that play now. The plan keeps the others for a later start. */
  only?: readonly string[];
  /** The ids of scenarios that triage excluded and that have been fixed since. They are played again. */
  corrected?: readonly string[];
  /** What `--max-cost` gives. It replaces both the ladder's cap and the run's stored one. */
  maxCostUsd?: CapSetting;
  concurrency?: number;
  accelerator?: LabOptions['accelerator'];
  /** Stops the run. Episodes whose player has finished are still graded, and it then resolves with what was finished. */
  signal?: AbortSignal;
  /** Stops the run without waiting for that grading. */
  force?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

export interface RunSummary extends RunReceipts {
  folder: string;
  /** False while some episode is `error` or `not_run`. */
  complete: boolean;
}

/** Runs a ladder. A mistake that the user must fix is thrown as a `UsageError`, before a host is touched. */
export async function runLadder(written: Ladder, options: RunOptions = {}): Promise<RunSummary> {
  const ladder = await freezeLadder(written, { maxCostUsd: options.maxCostUsd });
  if (options.queue !== undefined) return runOnWorkers(ladder, options.queue, options);
  const specs = selectedSpecs(ladder.specs, options.only);
  return runLocally(ladder, await connectLadder({ ...ladder, specs }), options);
}

export async function runLocally(ladder: FrozenLadder, inputs: RunInputs, options: RunOptions): Promise<RunSummary> {
  const { hosts, signal, concurrency: capacity, accelerator } = options;
  const inventory = hosts === undefined ? undefined : await readInventory(hosts);
  const log = logOf(options);
  await prepareLocalModels(inputs, { signal, log }).catch((error: unknown) => {
    if (!signal?.aborted) throw error;
  });
  const open = openLocalExecutor(inputs, inventory, { capacity, accelerator });
  return runWith(ladder, open, options).finally(() => unloadLocalModel(inputs));
}

async function runOnWorkers(
  ladder: FrozenLadder,
  queue: string | QueueOptions,
  options: RunOptions,
): Promise<RunSummary> {
  if (options.hosts !== undefined || options.accelerator !== undefined)
    throw new UsageError("With --queue the hosts are the workers' own. Give --hosts and --accel to boxscore worker.");
  const address = readQueueAddress(queue);
  // The workers have the keys, so only the names of the scripted controls can be checked here.
  const controls = selectedSpecs(ladder.specs, options.only).filter(({ api }) => api === 'script');
  await Promise.all(controls.map(connectContestant));
  // Imported only now, because BullMQ is slow to load.
  const { RedisConnection } = await import('./queue/connection.js');
  const { openWorkers } = await import('./queue/controller.js');
  const connection = await new RedisConnection(address, logOf(options)).open();
  const open: OpenExecutor = (context, due) => openWorkers(connection, context, due, options.concurrency);
  return runWith(ladder, open, options).finally(() => connection.close());
}

async function runWith(ladder: FrozenLadder, open: OpenExecutor, options: RunOptions): Promise<RunSummary> {
  const { only, onEvent: emit = (): void => {} } = options;
  const [log, scrub] = [logOf(options), scrubberFor(ladder)];
  const folder = await RunFolder.open(options.out ?? newFolderName(), ladder, scrub, options.corrected);
  try {
    const { cap, amendments } = resolveCap(folder.run, ladder.quotes, ladder.ladderCap, options.maxCostUsd);
    folder.setCap(cap, amendments);
    const budget = new RunBudget(folder.ledger, {
      capUsd: cap.usd,
      unknownBills: folder.run.frozen.rules.unknown_bills ?? 'freeze',
      providers: providersByModel(calledSpecs(ladder)),
      log: (text) => log(scrub(text)),
      onSpending: (money) => emit({ kind: 'spent', ...money }),
    });
    const force = linkAbort(folder.failed, options.force).signal;
    const signal = linkAbort(force, options.signal).signal;
    const playing = ladder.plan.models.map(({ id }) => id).filter((id) => only?.includes(id) ?? true);
    await startRun({ ladder, playing, folder, budget, scrub, signal, force, emit, log }, open, only);
    folder.failed.throwIfAborted();
  } finally {
    await finishReport(folder, log);
    await folder.close();
  }
  const { receipts } = folder;
  const complete = !receipts.results.episodes.some(isPending);
  if (folder.writeError && !complete) throw folder.writeError;
  return { folder: folder.path, ...receipts, complete };
}

function logOf({ onEvent }: RunOptions): Log {
  return (text) => onEvent?.({ kind: 'note', text });
}

/** Writes report.html however the run ended, unless it is already up to date. */
async function finishReport(folder: RunFolder, log: Log): Promise<void> {
  const has = (name: string): boolean => existsSync(join(folder.path, name));
  if (!has('report.md') || has('report.html') || folder.failed.aborted) return;
  await writeHtmlReport(folder).catch(({ message }: Error) =>
    log(`The report is not complete (${message}). Fix that, and run: boxscore report ${folder.path}`),
  );
}

function newFolderName(): string {
  const time = new Date().toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '');
  return join('receipts', `${time}-${randomBytes(2).toString('hex')}`);
}
