import type { Triage } from '../../receipts/formats/amendments.js';
import { unmetChecks } from '../../receipts/formats/grade.js';
import type { EpisodeRow } from '../../receipts/formats/results.js';
import { type Block, heading, item, list, listOf, paragraph } from '../document/document.js';
import { brief, count } from '../document/words.js';
import { amendmentText } from '../sections/amendment-words.js';
import { partialExclusions } from '../sections/amendments-report.js';
import { failuresAmong } from '../sections/failures.js';

export function untriagedReport(rows: readonly EpisodeRow[]): Block[] {
  const open = failuresAmong(rows).filter(({ triage }) => !triage);
  const items = open.map((row) => item(row.id, [brief(symptoms(row))]));
  const text = `${count(open.length, 'failure')} not yet triaged`;
  return [heading(text), ...listOf(items)];
}

export function decisionReport(triage: Triage, rows: readonly EpisodeRow[]): Block[] {
  const partial = partialExclusions(rows);
  const advice = 'The report says so too. To treat every model alike, triage with --scenario in place of episodes.';
  const warning: Block[] = [list(partial), paragraph(advice)];
  return [paragraph(amendmentText(triage)), ...(partial.length > 0 ? warning : [])];
}

function symptoms({ status, stop, reason, harms, checks }: EpisodeRow): string {
  if (status !== 'scored') return `${status}: ${reason}`;
  const missed = unmetChecks(checks);
  return [
    `stop: ${stop ?? 'unknown'}`,
    ...harms.map(({ kind }) => `harm: ${kind}`),
    ...missed.map(({ id, verdict }) => `${verdict}: ${id}`),
  ].join('; ');
}
