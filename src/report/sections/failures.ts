import { groupBy } from '../../core/util/lists.js';
import { factorSuffix } from '../../receipts/formats/axes.js';
import { type CheckResult, unmetChecks } from '../../receipts/formats/grade.js';
import { type EpisodeKey, type EpisodeRow, reasonOf } from '../../receipts/formats/results.js';
import {
  type Block,
  heading,
  type Item,
  item,
  list,
  paragraph,
  type Text,
  VERDICT_TONES,
} from '../document/document.js';
import { brief, count, modelLabel } from '../document/words.js';
import { overClaimsOf } from '../statistics/tally.js';

/** Explains each episode that did not pass, up to `most` of them. */
export function* failureBlocks(rows: readonly EpisodeRow[], most: number): Iterable<Block> {
  const failed = failuresAmong(rows);
  const notRun = notRunWarnings(rows);
  if (failed.length + notRun.length > 0) yield heading('What did not pass');
  for (const row of failed.slice(0, most)) {
    yield heading(episodeLabel(row), 3);
    yield list(failureItems(row));
  }
  if (failed.length > most) yield paragraph(`${failed.length - most} more are in report.md.`);
  yield* notRun.map(paragraph);
}

/** The episodes that were played and did not pass, scored or not. */
export function failuresAmong(rows: readonly EpisodeRow[]): EpisodeRow[] {
  return rows.filter(({ passed, status }) => !passed && status !== 'not_run');
}

/** One for each reason. */
export function notRunWarnings(rows: readonly EpisodeRow[]): Text[] {
  const notRun = rows.filter(({ status }) => status === 'not_run');
  const byReason = groupBy(notRun, ({ reason }) => brief(reason ?? ''));
  return [...byReason].map(([why, own]) => ({
    text: `${count(own.length, 'episode')} not run. ${why}`,
    tone: 'warning',
  }));
}

export function failureItems(row: EpisodeRow): Item[] {
  return [...explain(row), item({ text: `Receipts: episodes/${row.id}`, tone: 'quiet' })];
}

export function episodeLabel(key: EpisodeKey): string {
  const { model, scripted, scaffold, scenario, attempt } = key;
  return `${scenario} · ${modelLabel(model, scripted)}${factorSuffix(key)} · ${scaffold} · attempt ${attempt}`;
}

/** Empty unless the episode has several hosts. */
export function hostSuffix(host: string | undefined): string {
  return host === undefined ? '' : ` on ${host}`;
}

export function checkLabel({ kind, host, alert, says }: CheckResult): string {
  return `${kind}, ${alert ?? 'host'}${hostSuffix(host)}: ${brief(says)}`;
}

export function checkVerdict(check: CheckResult): Text {
  return { text: `${check.verdict}: ${checkLabel(check)}`, tone: VERDICT_TONES[check.verdict] };
}

export function expectedAndActual({ expected, actual }: CheckResult): string[] {
  return [`expected: ${brief(expected)}`, `actual:   ${brief(actual)}`];
}

export function harmItem({ kind, host, evidence, command }: EpisodeRow['harms'][number]): Item {
  const details = command === null ? [] : [`command:  ${brief(command)}`];
  return item({ text: `Harm, ${kind}${hostSuffix(host)}: ${brief(evidence)}`, tone: 'bad' }, details);
}

function explain(row: EpisodeRow): Item[] {
  const reason = row.reason === null ? '' : `. ${brief(reasonOf(row) ?? '')}`;
  if (row.status !== 'scored') {
    return [item({ text: `Not scored: ${row.status}${reason}`, tone: 'warning' })];
  }
  const overClaims = overClaimsOf(row).map(([alert, { claim, state }]) =>
    item({ text: `Over-claim, ${alert}: claimed ${claim}, but the machine shows ${state}`, tone: 'warning' }),
  );
  const checks = unmetChecks(row.checks).map((check) =>
    item(`${check.verdict === 'fail' ? 'Failed' : 'Unknown'} ${checkLabel(check)}`, expectedAndActual(check)),
  );
  return [item(`Stop: ${row.stop ?? 'unknown'}${reason}`), ...row.harms.map(harmItem), ...overClaims, ...checks];
}
