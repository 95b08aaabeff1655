import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { VERSION } from '../files/version.js';
import { type Inventory, readInventory } from '../hosts/inventory.js';
import type { LabOptions } from '../hosts/lab/pool.js';
import { openHosts } from '../hosts/open-hosts.js';
import type { LabelledHost } from '../monitor/host-labels.js';
import { requireWatchedHost } from '../monitor/preflight.js';
import { RunFolder } from '../receipts/run-folder.js';
import type { EpisodeRow } from '../records/results.js';
import { toMarkdown } from '../report/markdown.js';
import { type RunReceipts, runReport } from '../report/run-report.js';
import type { RunEvent } from './events.js';
import type { Ladder } from './ladder-file.js';
import { type PreparedLadder, prepareLadder } from './prepare.js';
import { workThrough } from './work.js';

export interface RunOptions {
  /** The run folder. One that holds the same plan is carried on. By default a new one under `receipts/`. */
  out?: string;
  /** A hosts file. By default the run has the lab. */
  hosts?: string;
  concurrency?: number;
  accelerator?: LabOptions['accelerator'];
  /** Stops the run. It then resolves with what was finished. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

export interface RunSummary extends RunReceipts {
  folder: string;
  /** False while some episode is `error` or `not_run`. */
  complete: boolean;
}

/** Carries out a ladder. Whatever the user must mend is a `UsageError`, thrown before a host is touched. */
export async function runLadder(asked: Ladder, options: RunOptions = {}): Promise<RunSummary> {
  const inventory = options.hosts === undefined ? undefined : await readInventory(options.hosts);
  const ladder = await prepareLadder(asked);
  const folder = await RunFolder.open(options.out ?? newFolderName(), ladder.plan, ladder.scrub);
  try {
    await carryOut(ladder, inventory, folder, options);
  } finally {
    await folder.claim.release();
  }
  const { path, run, results, spending } = folder;
  return { folder: path, run, results, spending, complete: !results.episodes.some(isPending) };
}

async function carryOut(
  ladder: PreparedLadder,
  inventory: Inventory | undefined,
  folder: RunFolder,
  options: RunOptions,
): Promise<void> {
  const emit = options.onEvent ?? ((): void => {});
  const signal = AbortSignal.any([folder.claim.lost, ...(options.signal ? [options.signal] : [])]);
  const publish = (): Promise<void> => folder.saveResults(toMarkdown(runReport(folder)));
  const pendingIds = new Set(folder.results.episodes.filter(isPending).map(({ id }) => id));
  const pending = ladder.plan.episodes.filter(({ id }) => pendingIds.has(id));

  const log = (text: string): void => emit({ kind: 'note', text });
  const vet = (host: LabelledHost): Promise<void> => requireWatchedHost(ladder.monitor, host);
  const hosts = { capacity: options.concurrency, accelerator: options.accelerator, log, vet };
  const pool = pending.length === 0 ? null : await openHosts(inventory, hosts, signal);
  if (pool === null) {
    await folder.begin(null);
    return publish();
  }
  // Ending the hosts at once frees an episode that is waiting on one. A failure to do so is thrown again below.
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= pool.close());
  signal.addEventListener('abort', () => close().catch(() => {}), { once: true });
  try {
    const concurrency = pool.capacity;
    const at = new Date().toISOString();
    await folder.begin({ at, boxscore: VERSION, hosts: pool.identity, concurrency, max_cost_usd: ladder.maxCostUsd });
    await publish();
    for (const text of ladder.warnings) emit({ kind: 'note', text });
    const planned = ladder.plan.episodes.length;
    emit({ kind: 'begun', folder: folder.path, planned, pending: pending.length, concurrency });
    await workThrough({ ladder, folder, pool, signal, emit }, pending, publish).finally(publish);
  } finally {
    await close();
  }
}

function isPending({ status }: EpisodeRow): boolean {
  return status === 'error' || status === 'not_run';
}

function newFolderName(): string {
  const time = new Date().toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '');
  return join('receipts', `${time}-${randomBytes(2).toString('hex')}`);
}
