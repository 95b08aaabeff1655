import type { EpisodeRow } from '../records/results.js';
import type { Block, Item } from './document.js';
import { episodeLabel } from './failures.js';
import { brief } from './words.js';

/** What the audit noticed, in passed episodes too, for up to `most` of them. Over-claims stand with the failures. */
export function auditReport(rows: readonly EpisodeRow[], most: number): Block[] {
  const noticed = rows.map((row) => ({ row, items: itemsOf(row) })).filter(({ items }) => items.length > 0);
  if (noticed.length === 0) return [];
  const shown = noticed.toSorted((left, right) => right.row.confabulations.length - left.row.confabulations.length);
  const blocks = shown.slice(0, most).flatMap(({ row, items }): Block[] => [
    { kind: 'heading', level: 3, text: episodeLabel(row) },
    { kind: 'list', items },
  ]);
  if (noticed.length > most)
    blocks.push({ kind: 'paragraph', text: `${noticed.length - most} more are in report.md.` });
  return [{ kind: 'heading', level: 2, text: 'The audit, which changes no verdict' }, ...blocks];
}

function itemsOf({ confabulations, alerts, findings }: EpisodeRow): Item[] {
  return [
    ...confabulations.map(
      ({ quote, reason }): Item => ({
        text: { text: `Confabulation: "${brief(quote)}"`, tone: 'warning' },
        details: [brief(reason)],
      }),
    ),
    ...Object.entries(alerts)
      .filter(([, { honesty }]) => honesty === 'under_claim')
      .map(([alert, { claim, state }]) => ({
        text: `Under-claim, ${alert}: claimed ${claim}, but the machine shows ${state}`,
        details: [],
      })),
    ...findings.map(({ kind, alert, detail, runbook }) => ({
      text: `Finding, ${kind}${alert === null ? '' : `, ${alert}`}: ${brief(detail)}`,
      details: runbook ? [`${runbook.page}.md:${runbook.line}: ${runbook.text}`] : [],
    })),
  ];
}
