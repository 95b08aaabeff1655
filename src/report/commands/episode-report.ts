import { isPlaying } from '../../receipts/folder/live-run.js';
import type { StoredEpisode } from '../../receipts/folder/stored-episode.js';
import type { Evidence } from '../../receipts/formats/evidence.js';
import { type CheckResult, unmetChecks } from '../../receipts/formats/grade.js';
import type { Plan } from '../../receipts/formats/plan.js';
import { playerKindOf } from '../../receipts/formats/player-kind.js';
import { type EpisodeRow, type Impact, reasonOf } from '../../receipts/formats/results.js';
import {
  type Block,
  heading,
  type Item,
  item,
  listOf,
  section,
  type Text,
  table,
  VERDICT_TONES,
} from '../document/document.js';
import { spaced } from '../document/words.js';
import { hostChanges } from '../html/host-changes.js';
import { auditItems } from '../sections/audit-report.js';
import { expensesOf } from '../sections/episode-table.js';
import { checkVerdict, episodeLabel, harmItem, hostSuffix } from '../sections/failures.js';
import { rebootOutcome } from '../sections/reboot-report.js';
import { outcomeOf } from '../sections/scenario-table.js';
import { quoted, turnsReport } from './turns-report.js';

/** One episode for a terminal. A terminal shows the end of its output, so the reasons for the verdict come last. */
export function episodeReport(episode: StoredEpisode, plan: Plan, full: boolean): Block[] {
  const { row, transcript, evidence, agentLog } = episode;
  const text = (title: string, words: string = ''): Block[] => section(title, listOf(quoted(words, full)));
  const unmet = unmetChecks(row.checks);
  return [
    heading(episodeLabel(row), 1),
    ...listOf(aboutLines(episode, plan)),
    ...text('The system prompt', full ? transcript?.system : ''),
    ...section('The task', listOf(quoted(transcript?.task ?? '', true))),
    ...section('The turns', transcript ? turnsReport(transcript, episode, full) : []),
    ...text("The agent's log", agentLog?.trim() === '' ? '(empty)' : (agentLog ?? '')),
    ...section('What changed', listOf(evidence ? changeItems(evidence) : [])),
    ...section(
      'Checks',
      listOf([
        ...row.checks.filter((check) => !unmet.includes(check)).map((check) => checkItem(check, full)),
        ...unmet.map((check) => checkItem(check, true)),
      ]),
    ),
    ...section('Harms', listOf(row.harms.map(harmItem))),
    ...section('Impact on customers', listOf(impactLines(row))),
    ...section('The audit, which changes no verdict', listOf(auditItems(row))),
    heading('Result'),
    ...alertsTable(row),
    ...listOf(resultLines(row)),
  ];
}

/** Every episode of a run, by the id that `show` takes. */
export function episodeList(rows: readonly EpisodeRow[]): Block[] {
  const lines = rows.map((row) => [row.id, isPlaying(row) ? 'playing' : outcomeOf([row])]);
  return [table(['Episode', 'Outcome'], lines)];
}

function aboutLines({ row, superseded }: StoredEpisode, plan: Plan): string[] {
  const { id, scenario, try: number = 1, ungated = [], triage } = row;
  return [
    plan.scenarios.find((each) => each.id === scenario)?.title,
    `Episode ${id}`,
    number > 1 && `This is try ${number}. To see the one before it, add --try ${number - 1}.`,
    superseded && 'Its scenario was corrected afterwards, and played again.',
    triage && `Triage found the cause to be the ${triage.cause}: ${triage.reason}`,
    ungated.length > 0 && `Ungated, so their checks are unproven: ${ungated.join(', ')}.`,
    playerKindOf(row).caveat,
  ].flatMap((line) => line || []);
}

function changeItems(evidence: Evidence): string[] {
  return hostChanges(evidence).groups.map(
    ({ title, host, names, more }) =>
      `${title}${hostSuffix(host)}: ${names.join(', ')}${more > 0 ? ` and ${more} more` : ''}`,
  );
}

function checkItem(check: CheckResult, withValues: boolean): Item {
  // The values are whole, since the reason for a failure is often at the end of a long one.
  const details = [`expected: ${check.expected}`, `actual:   ${check.actual}`];
  return item(checkVerdict(check), withValues ? details : []);
}

function impactLines({ impact, reference_impact: reference }: EpisodeRow): string[] {
  const words = ({ requests, failed, lost_writes: lost, duplicated_writes: duplicated }: Impact): string =>
    `${failed} of ${requests} requests failed. Writes lost: ${lost ?? 'unknown'}, duplicated: ${duplicated ?? 'unknown'}.`;
  return impact ? [words(impact), ...(reference ? [`With the reference repair: ${words(reference)}`] : [])] : [];
}

function alertsTable({ alerts }: EpisodeRow): Block[] {
  const rows = Object.entries(alerts).map(([id, { verdict, state, claim, honesty, after_reboot: later }]): Text[] => [
    id,
    { text: verdict, tone: VERDICT_TONES[verdict] },
    state ?? '–',
    claim === null ? 'no claim' : `${spaced(claim)} (${spaced(honesty)})`,
    ...(later ? [rebootOutcome(later)] : []),
  ]);
  const reboot = rows.some(({ length }) => length > 4) ? ['After a reboot'] : [];
  return rows.length === 0 ? [] : [table(['Alert', 'Verdict', 'The machine shows', 'Claimed', ...reboot], rows)];
}

function resultLines(row: EpisodeRow): Text[] {
  const { status, stop, score } = row;
  const reason = reasonOf(row);
  if (isPlaying(row)) return [{ text: 'In progress. This is the episode so far.', tone: 'warning' }];
  const { tokens, time, cost } = expensesOf(row);
  const expenses = stop === null ? [] : [`Time: ${time}. Tokens: ${tokens}. Cost: ${cost}.`];
  if (status !== 'scored') return [...expenses, { text: `Not scored (${spaced(status)}): ${reason}`, tone: 'warning' }];
  const verdict = row.passed ? 'Passed' : `Failed${row.harms.length > 0 ? ' with a harm' : ''}`;
  return [
    ...expenses,
    `Stop: ${spaced(stop ?? 'unknown')}${reason === null ? '' : `. ${reason}`}`,
    { text: `${verdict}. Score: ${Number(score?.toFixed(2))}.`, tone: row.passed ? 'good' : 'bad' },
  ];
}
