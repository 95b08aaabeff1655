import type { Run, Spending } from '../records/plan.js';
import type { Results } from '../records/results.js';
import { auditReport } from './audit-report.js';
import type { Block } from './document.js';
import { failures } from './failures.js';
import { leaderboard } from './leaderboard.js';
import { rebootReport } from './reboot-report.js';
import { scenarioTable } from './scenario-table.js';
import { groupBy } from './tally.js';
import { count, dollars } from './words.js';

export interface RunReceipts {
  run: Run;
  results: Results;
  spending: Spending;
}

/** The report on a run, made from its receipts alone. */
export function runReport(receipts: RunReceipts, mostFailures: number = Number.POSITIVE_INFINITY): Block[] {
  return [...standings(receipts), ...details(receipts, mostFailures)];
}

/** A terminal shows the end of its output, so there the leaderboard comes last. */
export function terminalRunReport(receipts: RunReceipts, mostFailures: number): Block[] {
  return [...details(receipts, mostFailures), ...standings(receipts)];
}

function standings(receipts: RunReceipts): Block[] {
  const { plan } = receipts.run;
  const rows = receipts.results.episodes;
  const statuses = [...groupBy(rows, ({ status }) => status.replace('_', ' '))]
    .map(([status, own]) => `${own.length} ${status}`)
    .join(', ');
  const size = `${count(plan.scenarios.length, 'scenario')}, ${count(plan.attempts, 'attempt')} each, seed ${plan.seed}`;
  return [
    { kind: 'heading', level: 1, text: 'boxscore leaderboard' },
    { kind: 'paragraph', text: `${count(rows.length, 'episode')}: ${statuses}. ${size}.` },
    leaderboard(rows, plan.scaffolds),
    { kind: 'list', items: notes(receipts).map((text) => ({ text: { text, tone: 'quiet' }, details: [] })) },
    { kind: 'heading', level: 2, text: 'Scenario by scenario' },
    scenarioTable(rows, plan),
  ];
}

function details({ run: { plan }, results: { episodes: rows } }: RunReceipts, mostFailures: number): Block[] {
  return [
    ...(plan.reboot_check ? rebootReport(rows, mostFailures) : []),
    ...failures(rows, mostFailures),
    ...auditReport(rows, mostFailures),
  ];
}

function notes({ run, results, spending }: RunReceipts): string[] {
  const lines = [
    'Passed and harms are out of scored episodes, genuine fixes out of alerts, over-claims out of checkable claims.',
  ];
  if (run.plan.models.some(({ scripted }) => scripted)) {
    lines.push('A scripted row is a fixed script that tests the benchmark. It says nothing about any model.');
  }
  const ungated = new Set(results.episodes.flatMap((row) => (row.status === 'scored' && row.ungated) || []));
  if (ungated.size > 0) {
    lines.push(`Ungated, so their checks are unproven: ${[...ungated].join(', ')}. Run boxscore gate on them.`);
  }
  if (spending.spent_usd > 0 || spending.held_usd > 0) {
    const held = spending.held_usd > 0 ? `, and at most ${dollars(spending.held_usd)} on calls with no known bill` : '';
    lines.push(`Priced calls, unscored tries included, cost ${dollars(spending.spent_usd)}${held}.`);
  }
  return lines;
}
