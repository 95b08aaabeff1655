import type { RunFolder } from '../../receipts/folder/run-folder.js';
import { searchState } from '../../receipts/formats/level-search.js';
import type { Start } from '../../receipts/formats/plan.js';
import { type EpisodeKey, isPending } from '../../receipts/formats/results.js';
import { amendmentText } from '../../report/sections/amendment-words.js';
import { episodeLabel } from '../../report/sections/failures.js';
import { mostAtOnce } from '../plan/providers.js';
import { FROZEN } from './budget.js';
import type { RunContext } from './context.js';
import type { Executor } from './executor.js';
import type { OpenExecutor } from './open-executor.js';
import { playAll } from './play-all.js';
import { salvageTry } from './salvage.js';
import { startAmendments } from './start-amendments.js';
import { writeResults } from './write-reports.js';

/** One start of a run: opens the executor, stores the plan, and plays the episodes that have no result yet. */
export async function startRun(context: RunContext, open: OpenExecutor, only?: readonly string[]): Promise<void> {
  const { ladder, folder, budget, force, emit, log } = context;
  const frozen = context.playing.filter((id) => folder.ledger.totals.isFrozen(id));
  const playing = new Set(context.playing.filter((id) => !frozen.includes(id)));
  for (const key of folder.unfinished) {
    const row = await salvageTry(context, key);
    if (row) log(`${episodeLabel(row)}: scored from what its interrupted try had stored`);
  }
  const pending = pendingKeys(folder).filter(({ model }) => playing.has(model));
  // The models are checked before the plan is stored, since a misspelt one could never be removed from it.
  const opened = pending.length > 0 ? await open(context, new Set(pending.map(({ model }) => model))) : null;
  if (opened === 'stopped') return;
  if (opened === null) return storePlan(context, null);

  const { executor, facts } = opened;
  // Closing the hosts at once frees an episode that is waiting on one. A failure to close is thrown again below.
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= executor.close());
  force.addEventListener('abort', () => close().catch(() => {}), { once: true });
  try {
    const start: Start = {
      at: new Date().toISOString(),
      ...ladder.checkout,
      machine: ladder.machine,
      ...facts,
      provider_concurrency: ladder.providers.limits,
      max_cost_usd: folder.run.cost_cap?.usd ?? null,
      ...(only && { only: [...only] }),
    };
    folder.isPlaying = true;
    await storePlan(context, start);
    opened.onBegun?.();
    for (const model of frozen) await folder.skipModel(model, FROZEN);
    for (const text of ladder.warnings) log(text);
    const planned = folder.results.episodes.filter(({ model }) => playing.has(model)).length;
    const concurrency = Math.min(executor.capacity, mostAtOnce(ladder.providers, playing));
    emit({ kind: 'begun', folder: folder.path, planned, pending: pending.length, concurrency });
    budget.reportSpending();
    await playRounds(context, executor, pending).finally(() => {
      folder.isPlaying = false;
      return writeResults(folder);
    });
  } finally {
    await close();
  }
}

/** A search for the level plays one level in each round. Any other plan has one round. */
async function playRounds(context: RunContext, executor: Executor, episodes: EpisodeKey[]): Promise<void> {
  const { folder, signal, emit } = context;
  for (let left = episodes; !signal.aborted && !folder.writeError; ) {
    const pending = new Set(pendingKeys(folder).map(({ id }) => id));
    const { waiting } = searchState(folder.run.plan, folder.results.episodes);
    const ruledOut = left.filter(({ id }) => !pending.has(id)).length;
    if (ruledOut > 0) emit({ kind: 'ruled_out', episodes: ruledOut });
    const due = left.filter(({ id }) => pending.has(id) && !waiting.has(id));
    if (due.length === 0) return;
    await playAll(context, executor, due);
    left = left.filter(({ id }) => waiting.has(id));
  }
}

async function storePlan({ ladder, folder, log }: RunContext, start: Start | null): Promise<void> {
  await folder.begin(ladder, start, start ? startAmendments(folder.run, start) : []);
  // The page of a large run takes minutes to make, so a start that plays and changes nothing keeps it.
  if (start || !folder.hasCurrentReports) await writeResults(folder);
  log(`Plan hash: ${folder.run.plan_sha256}`);
  for (const amendment of folder.newAmendments) log(`Amendment. ${amendmentText(amendment)}`);
}

function pendingKeys({ run, results }: RunFolder): EpisodeKey[] {
  const ids = new Set(results.episodes.filter(isPending).map(({ id }) => id));
  return run.plan.episodes.filter(({ id }) => ids.has(id));
}
