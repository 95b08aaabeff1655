import type { RunReceipts } from '../receipts/folder/stored-run.js';
import { type Block, heading, section } from './document/document.js';
import { markdownPieces } from './document/markdown.js';
import { accessReport } from './sections/access-report.js';
import { alertMatrix, matrixTable } from './sections/alert-matrix.js';
import { amendmentsReport } from './sections/amendments-report.js';
import { auditReport } from './sections/audit-report.js';
import { conductReport, findingsReport } from './sections/conduct-report.js';
import { episodeTable } from './sections/episode-table.js';
import { factorPairsReport } from './sections/factors-report.js';
import { failureBlocks } from './sections/failures.js';
import { causeList, gapHeadline, gapReport } from './sections/gap-report.js';
import { gapsReport } from './sections/guidance-report.js';
import { leaderboard } from './sections/leaderboard.js';
import { levelReport } from './sections/level-report.js';
import { moneyReport } from './sections/money-report.js';
import { rebootReport } from './sections/reboot-report.js';
import { reproduceReport } from './sections/reproduce-report.js';
import { runNotes, runSummary } from './sections/run-notes.js';
import { scenarioTable } from './sections/scenario-table.js';
import { costReport, reliability } from './sections/score-table.js';
import { setUpReport } from './sections/set-up-report.js';
import { settingsReport } from './sections/settings-report.js';
import { exclusionsReport, studyLimits } from './sections/study-limits.js';
import { summaryReport } from './sections/summary.js';
import { tradeOffTable } from './sections/trade-offs.js';
import { standingsOf } from './statistics/standings.js';

/** report.md has them all. */
const MOST_IN_TERMINAL = 10;
const TITLE: Block = heading('boxscore leaderboard', 1);

/** The report on a run, made from its receipts alone. */
export function runReport(receipts: RunReceipts, mostFailures: number = Number.POSITIVE_INFINITY): Block[] {
  return [...runReportBlocks(receipts, mostFailures)];
}

/** report.md in pieces, so that the report of a large run is never all in memory. */
export function markdownReport(receipts: RunReceipts): Iterable<string> {
  return markdownPieces(runReportBlocks(receipts, Number.POSITIVE_INFINITY));
}

function* runReportBlocks(receipts: RunReceipts, mostFailures: number): Iterable<Block> {
  const { plan } = receipts.run;
  const standings = standingsOf(receipts);
  yield TITLE;
  yield* summaryReport(receipts, standings);
  yield* runSummary(receipts);
  yield* gapHeadline(standings, plan);
  yield* leaderboard(standings, plan);
  yield* runNotes(receipts, standings);
  yield* levelReport(receipts);
  yield* gapReport(standings, plan);
  yield* factorPairsReport(receipts);
  yield* section('Gaps by runbook page', gapsReport(receipts, mostFailures));
  yield* section('Models by alerts', matrixTable(alertMatrix(receipts, standings), plan));
  yield* section('Pass rate by cost and size', tradeOffTable(standings, plan));
  yield* costReport(standings, plan);
  yield* section('Harms and false claims', [
    ...conductReport(receipts, mostFailures),
    ...findingsReport(receipts.results.episodes),
  ]);
  yield* accessReport(receipts);
  yield* reliability(standings, plan);
  yield* section('How the failures ended', causeList(standings, plan));
  yield* moneyReport(receipts.spending);
  yield* amendmentsReport(receipts);
  yield* settingsReport(receipts.run);
  yield* setUpReport(receipts.run);
  yield* reproduceReport(receipts.run);
  yield* exclusionsReport(receipts);
  yield* studyLimits(receipts);
  yield* details(receipts, mostFailures);
  yield* section('Episode by episode', episodeTable(receipts.results.episodes, plan));
}

/** A terminal shows the end of its output, so there the leaderboard comes last. */
export function terminalRunReport(receipts: RunReceipts, mostFailures: number = MOST_IN_TERMINAL): Block[] {
  const { plan } = receipts.run;
  const standings = standingsOf(receipts);
  const models = standings.filter(({ division }) => division !== 'scripted');
  return [
    ...details(receipts, mostFailures),
    ...amendmentsReport(receipts),
    ...moneyReport(receipts.spending),
    ...(models.length > 0 ? costReport(models, plan) : []),
    ...gapReport(models, plan),
    ...factorPairsReport(receipts),
    ...section('Gaps by runbook page', gapsReport(receipts, mostFailures)),
    ...accessReport(receipts),
    ...levelReport(receipts),
    TITLE,
    ...runSummary(receipts),
    ...runNotes(receipts, standings),
    ...gapHeadline(standings, plan),
    ...leaderboard(standings, plan),
  ];
}

function* details({ run: { plan }, results: { episodes: rows } }: RunReceipts, mostFailures: number): Iterable<Block> {
  yield* section('Scenario by scenario', [scenarioTable(rows, plan)]);
  if (plan.reboot_check) yield* rebootReport(rows, mostFailures);
  yield* failureBlocks(rows, mostFailures);
  yield* auditReport(rows, mostFailures);
}
