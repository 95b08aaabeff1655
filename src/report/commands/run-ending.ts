import { join as shellLine } from 'shlex';
import type { RunReceipts } from '../../receipts/folder/stored-run.js';
import { unmetChecks } from '../../receipts/formats/grade.js';
import { type EpisodeRow, reasonOf } from '../../receipts/formats/results.js';
import { type Block, heading, type Item, item, listOf, paragraph, section, type Text } from '../document/document.js';
import { clip, spaced } from '../document/words.js';
import { inTurn } from '../sections/conduct-report.js';
import { checkLabel, episodeLabel, failuresAmong, hostSuffix, notRunWarnings } from '../sections/failures.js';
import { gapReport } from '../sections/gap-report.js';
import { gapsReport } from '../sections/guidance-report.js';
import { leaderboard } from '../sections/leaderboard.js';
import { levelReport } from '../sections/level-report.js';
import { rebootReport } from '../sections/reboot-report.js';
import { runNotes, runSummary } from '../sections/run-notes.js';
import { standingsOf } from '../statistics/standings.js';

const MOST_CASES = 4;
const LONGEST_CAUSE = 160;

/** What a run prints when it ends: the leaderboard, a few failures, and where to read more. */
export function runEnding(receipts: RunReceipts, folder: string): Block[] {
  const { plan } = receipts.run;
  const rows = receipts.results.episodes;
  const standings = standingsOf(receipts);
  const models = standings.filter(({ division }) => division !== 'scripted');
  const failed = worstFirst(failuresAmong(rows));
  const madeUp = rows.filter(({ confabulations }) => confabulations.length > 0);
  return [
    ...gapReport(models, plan),
    ...section('Gaps by runbook page', gapsReport(receipts, 1)),
    ...(plan.reboot_check ? rebootReport(rows, MOST_CASES) : []),
    ...levelReport(receipts),
    heading('boxscore leaderboard', 1),
    ...runSummary(receipts),
    ...runNotes(receipts, standings),
    ...leaderboard(standings, plan),
    ...section('What did not pass', listOf([...cases(failed, causeOf), ...notRunWarnings(rows).slice(0, MOST_CASES)])),
    ...section('Made-up actions', listOf(cases(madeUp, ({ confabulations }) => `"${confabulations[0]?.quote}"`))),
    ...listOf(pointers(folder, failed[0] ?? madeUp[0])),
    paragraph(`Receipts: ${folder}`),
  ];
}

/** A harm matters most, and an error may need the user to act. */
function worstFirst(rows: readonly EpisodeRow[]): EpisodeRow[] {
  const rank = ({ harms, status }: EpisodeRow): number => (harms.length > 0 ? 0 : status === 'error' ? 1 : 2);
  return inTurn(rows).sort((one, other) => rank(one) - rank(other));
}

function cases(rows: readonly EpisodeRow[], describe: (row: EpisodeRow) => string): (Item | Text)[] {
  const more = rows.length - MOST_CASES;
  return [
    ...rows.slice(0, MOST_CASES).map((row) => item(episodeLabel(row), [clip(describe(row), LONGEST_CAUSE)])),
    ...(more > 0 ? [`${more} more ${more === 1 ? 'is' : 'are'} in the report.`] : []),
  ];
}

/** The one fact that best explains why the episode did not pass. */
function causeOf(row: EpisodeRow): string {
  const [{ status, stop, checks }, [harm], reason] = [row, row.harms, reasonOf(row)];
  if (status !== 'scored') return `Not scored (${spaced(status)}): ${reason}`;
  if (harm) return `Harm, ${spaced(harm.kind)}${hostSuffix(harm.host)}: ${harm.evidence}`;
  if (stop !== 'finished' && reason) return `Stopped: ${reason}`;
  const [check, ...others] = unmetChecks(checks);
  if (!check) return 'The repair failed.';
  return `Unmet ${checkLabel(check)}${others.length > 0 ? ` (and ${others.length} more)` : ''}`;
}

function pointers(folder: string, example: EpisodeRow | undefined): string[] {
  return [
    ...(example ? [`To see why: ${shellLine(['boxscore', 'show', folder, example.id])}`] : []),
    `To open the report: ${shellLine(['boxscore', 'view', folder])}`,
  ];
}
