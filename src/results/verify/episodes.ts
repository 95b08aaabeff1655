import { LEDGER_FILE } from '../../receipts/folder/ledger.js';
import type { RunReceipts } from '../../receipts/folder/stored-run.js';
import { gatherResults } from '../../receipts/formats/gather.js';
import type { Run } from '../../receipts/formats/plan.js';
import { allEpisodes } from '../../receipts/formats/plan-history.js';
import { idAtRevision } from '../../receipts/formats/planned.js';
import { playerKindOf } from '../../receipts/formats/player-kind.js';
import { type EpisodeKey, type EpisodeRow, withIdle } from '../../receipts/formats/results.js';
import type { Contents } from '../archive/contents.js';
import { Disagreement } from '../archive/disagreement.js';
import { triesIn } from '../archive/layout.js';
import { readIfThere, readPlayed } from '../archive/read-checked.js';
import { inTime } from '../archive/rescore.js';
import { checkReplies, readCalls } from './calls.js';
import { type FrozenScenario, readFrozenScenario } from './frozen-scenario.js';
import type { Origin } from './origin.js';
import { checkStoredChecks, hasLogic } from './stored-checks.js';
import { checkBelonging, checkScore, checkUnscoredTries, type StoredTry } from './tries.js';

/** Runs a check that receipts of another version might legitimately fail. */
export type VersionedCheck = (check: () => void | Promise<void>) => Promise<void>;

export interface CheckedEpisodes {
  receipts: RunReceipts;
  regraded: number;
  passed: number;
  /** The scenarios whose checks could not be derived from their copies. */
  underived: string[];
}

/** Reads one try at a time, and keeps only its row. */
export async function checkEpisodes(
  contents: Contents,
  run: Run,
  { grader, comparesRows }: Origin,
  asGrader: VersionedCheck,
): Promise<CheckedEpisodes> {
  const keys = allEpisodes(run);
  const [tries, calls] = [triesIn(contents.names), await readCalls(contents)];
  const planned = new Set(keys.map(({ id }) => id));
  for (const [id, [folder = id]] of tries) if (!planned.has(id)) throw new Disagreement(folder, 'is not in the plan');
  for (const id of calls.replies.keys())
    if (!planned.has(id)) throw new Disagreement(LEDGER_FILE, `has calls of ${id}, which is not in the plan`);

  const corrected = run.amendments.flatMap((amendment) => (amendment.kind === 'correction' ? amendment.was : []));
  const scenarios: { id: string; revision?: number; frozen: FrozenScenario }[] = [];
  const underived: string[] = [];
  for (const scenario of [...run.plan.scenarios, ...corrected]) {
    await asGrader(async () => {
      const frozen = await readFrozenScenario(contents, run, scenario);
      if (hasLogic(frozen)) underived.push(scenario.id);
      else scenarios.push({ ...scenario, frozen });
    });
  }

  const rows = new Map<string, EpisodeRow>();
  for (const key of keys) {
    const frozen = scenarios.find(
      ({ id, revision }) => id === key.scenario && idAtRevision(key.id, revision) === key.id,
    )?.frozen;
    const entered = calls.replies.get(key.id) ?? new Map<number, string[]>();
    const commandCounts = new Map<number, number>();
    for await (const stored of triesOf(contents, key, tries.get(key.id) ?? [], [...entered.keys()])) {
      const { folder, number, evidence, transcript, result } = stored;
      checkBelonging(stored, key, grader);
      if (entered.has(number) && !evidence)
        throw new Disagreement(`${folder}/evidence.json`, `is missing, though ${LEDGER_FILE} has calls of that try`);
      if (transcript && playerKindOf(key).isMetered && contents.has(LEDGER_FILE))
        checkReplies(`${folder}/transcript.json`, transcript, entered.get(number) ?? []);
      await asGrader(() =>
        inTime(folder, () => {
          if (evidence && frozen)
            checkStoredChecks(`${folder}/evidence.json`, evidence, frozen, key.attempt, run.plan, comparesRows);
          checkScore(stored, run.plan, comparesRows);
        }),
      );
      if (comparesRows) checkUnscoredTries(stored, commandCounts);
      if (stored.isLatest && result) rows.set(key.id, await withIdle(result.episode, async () => transcript));
    }
  }
  const scored = [...rows.values()].filter(({ status }) => status === 'scored');
  return {
    receipts: { run, results: gatherResults(run, rows), spending: calls.totals.spending },
    regraded: scored.length,
    passed: scored.filter(({ passed }) => passed).length,
    underived,
  };
}

/** Each try that a folder or the ledger shows. A kill can leave a try's folder empty, and a zip then has no trace of it. */
async function* triesOf(
  contents: Contents,
  { id }: EpisodeKey,
  folders: Iterable<string>,
  entered: readonly number[],
): AsyncIterable<StoredTry> {
  const failed = [...folders].flatMap((folder) => (folder.startsWith('failed-') ? Number(folder.split('/')[2]) : []));
  const result = await readIfThere(contents, `episodes/${id}`, 'result');
  const latest = Math.max(1, result?.number ?? 0, ...entered, ...failed.map((number) => number + 1));
  for (const number of [...new Set([...failed, ...entered, latest])].sort((first, second) => first - second)) {
    const isLatest = number === latest;
    const folder = isLatest ? `episodes/${id}` : `failed-tries/${id}/${number}`;
    const own = isLatest ? result : await readIfThere(contents, folder, 'result');
    yield { folder, number, isLatest, result: own, ...(await readPlayed(contents, folder)) };
  }
}
