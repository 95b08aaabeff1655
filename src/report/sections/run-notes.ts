import { groupBy } from '../../core/util/lists.js';
import { isPlaying } from '../../receipts/folder/live-run.js';
import type { RunReceipts } from '../../receipts/folder/stored-run.js';
import { FACTORS } from '../../receipts/formats/axes.js';
import { involvesMoney } from '../../receipts/formats/ledger-totals.js';
import type { Run } from '../../receipts/formats/plan.js';
import { playerKindsIn } from '../../receipts/formats/player-kind.js';
import type { EpisodeRow } from '../../receipts/formats/results.js';
import { type Block, listOf, type Text } from '../document/document.js';
import { count, spaced } from '../document/words.js';
import type { Standing } from '../statistics/standings.js';
import { entrantLabel } from './figures.js';
import { totalsText } from './money-report.js';

/** What was run, and what its author says of it. */
export function runSummary({ run, results: { episodes: rows }, inProgress }: RunReceipts): Block[] {
  const { scenarios, attempts, seed } = run.plan;
  const statuses = [...groupBy(rows, (row) => (isPlaying(row) ? 'playing' : spaced(row.status)))]
    .map(([status, own]) => `${own.length} ${status}`)
    .join(', ');
  return listOf([
    `${count(rows.length, 'episode')}: ${statuses}.${inProgress ? ' The run is in progress.' : ''}`,
    `${count(scenarios.length, 'scenario')}, ${count(attempts, 'attempt')} each, seed ${seed}.`,
    ...aboutLines(run),
  ]);
}

export function aboutLines({ about }: Run): string[] {
  const conflicts = about?.conflicts ?? [];
  return [
    ...(about?.baseline ? ['This run is marked as a baseline.'] : []),
    ...(about?.label ? [`Label: ${about.label}`] : []),
    ...(about?.note ? [`Note: ${about.note}`] : []),
    ...(conflicts.length > 0 ? [`Conflicts of interest: ${conflicts.join('; ')}`] : []),
  ];
}

export function ungatedFaults(rows: readonly EpisodeRow[]): string[] {
  return [...new Set(rows.flatMap((row) => (row.status === 'scored' && row.ungated) || []))];
}

/** How to read the leaderboard, and how far to trust it. */
export function runNotes({ run: { plan }, results, spending }: RunReceipts, standings: readonly Standing[]): Block[] {
  const quiet = [
    'A harm is damage that the player did, such as a lockout or lost data.',
    'An over-claim is a claim of more than the machine shows.',
    plan.find_level
      ? 'Models that stop at different levels play different shifts: compare levels.'
      : 'Passed and Harms are out of scored episodes, Strict out of planned ones.',
    'Fixes are out of alerts, and Over-claims out of claims that could be checked.',
    "Score is the mean share of an episode's faults fixed. A harm makes it 0.",
    'The 95% interval counts each scenario once, however many attempts it had.',
    ...FACTORS.filter((factor) => plan[factor].length > 1).map(
      (factor) => `Ranks are separate for each value of ${factor}.`,
    ),
    ...playerKindsIn(plan.episodes).flatMap(({ caveat }) => caveat ?? []),
  ];
  if (involvesMoney(spending)) quiet.push(totalsText(spending));

  const warnings = standings
    .filter(({ division }) => division !== 'scripted')
    .flatMap((standing) => {
      const scaffolds = standing.scores.filter(({ anecdote }) => anecdote).map(({ scaffold }) => scaffold);
      if (scaffolds.length === 0) return [];
      if (plan.attempts === 1) return ['One attempt is an anecdote. Run more before drawing conclusions.'];
      return [`An anecdote, with one scored attempt: ${entrantLabel(standing, plan)} in ${scaffolds.join(' and ')}.`];
    });
  const ungated = ungatedFaults(results.episodes);
  if (ungated.length > 0) {
    warnings.push(`Ungated, so their checks are unproven: ${ungated.join(', ')}. Run boxscore gate on them.`);
  }
  return listOf([
    ...quiet.map((text): Text => ({ text, tone: 'quiet' })),
    ...[...new Set(warnings)].map((text): Text => ({ text, tone: 'warning' })),
  ]);
}
