import type { RunReceipts } from '../../receipts/folder/stored-run.js';
import { FACTORS } from '../../receipts/formats/axes.js';
import type { Plan } from '../../receipts/formats/plan.js';
import { playerKindsIn } from '../../receipts/formats/player-kind.js';
import { type Block, section } from '../document/document.js';
import { capitalised, utcMinute } from '../document/words.js';
import { accessReport } from '../sections/access-report.js';
import { alertMatrix, MATRIX_CAPTION } from '../sections/alert-matrix.js';
import { amendmentsReport } from '../sections/amendments-report.js';
import { conductReport, findingsReport } from '../sections/conduct-report.js';
import { factorPairsReport } from '../sections/factors-report.js';
import { causeList, GAP_CAPTION } from '../sections/gap-report.js';
import { gapsReport } from '../sections/guidance-report.js';
import { impactReport } from '../sections/leaderboard.js';
import { levelReport } from '../sections/level-report.js';
import { moneyReport } from '../sections/money-report.js';
import { rebootReport } from '../sections/reboot-report.js';
import { reproductionSteps } from '../sections/reproduce-report.js';
import { aboutLines, runNotes } from '../sections/run-notes.js';
import { scenarioTable } from '../sections/scenario-table.js';
import { costReport, reliability } from '../sections/score-table.js';
import { setUpReport } from '../sections/set-up-report.js';
import { settingsReport } from '../sections/settings-report.js';
import { exclusionsReport, studyLimits } from '../sections/study-limits.js';
import { summaryReport } from '../sections/summary.js';
import { tradeOffTable } from '../sections/trade-offs.js';
import { standingsOf } from '../statistics/standings.js';
import { levelCharts } from './level-chart.js';
import { gapChart, leaderboardChart, matrixChart } from './row-charts.js';
import { tradeOffCharts } from './scatter.js';

/** The list of episodes has them all. */
const MOST_CASES = 6;
const MOST_REBOOTS = 20;

/** The part of the page that works without JavaScript. */
export function overview(receipts: RunReceipts): object {
  const { run } = receipts;
  const { plan } = run;
  const rows = receipts.results.episodes;
  const standings = standingsOf(receipts);
  const guidance = gapsReport(receipts, MOST_CASES);
  return {
    headline: `${playersOf(plan)} on broken hosts`,
    frozenAt: utcMinute(run.created_at),
    planHash: run.plan_sha256.slice(0, 12),
    seed: plan.private_seed ? 'private' : plan.seed,
    about: aboutLines(run),
    factors: FACTORS.map((name) => ({ name, title: capitalised(name) })),
    summary: summaryReport(receipts, standings),
    divisions: leaderboardChart(standings, receipts),
    impact: impactReport(standings, plan),
    notes: runNotes(receipts, standings),
    isSearch: plan.find_level !== undefined,
    levels: levelCharts(receipts),
    gaps: gapChart(standings, plan),
    gapCaption: GAP_CAPTION,
    factorPairs: factorPairsReport(receipts),
    guidance,
    matrix: { ...matrixChart(alertMatrix(receipts, standings), plan), caption: MATRIX_CAPTION },
    tradeOffs: tradeOffCharts(standings, plan),
    conduct: conductReport(receipts, MOST_CASES),
    findings: findingsReport(rows),
    access: accessReport(receipts),
    folds: {
      leaderboard: folds(reliability(standings, plan)),
      levels: folds(section('The figures behind the charts', levelReport(receipts).slice(1))),
      gaps: folds(section('How the failures ended', causeList(standings, plan))),
      matrix: folds(
        section('Scenario by scenario', [scenarioTable(rows, plan)]),
        plan.reboot_check ? rebootReport(rows, MOST_REBOOTS) : [],
      ),
      tradeOffs: folds(
        section('The figures behind the charts', tradeOffTable(standings, plan)),
        costReport(standings, plan),
      ),
    },
    method: [
      ...settingsReport(run),
      ...setUpReport(run),
      ...moneyReport(receipts.spending),
      ...amendmentsReport(receipts),
      ...exclusionsReport(receipts),
      ...studyLimits(receipts),
    ],
    reproduction: reproductionSteps(run),
  };
}

function playersOf(plan: Plan): string {
  const kinds = playerKindsIn(plan.episodes);
  if (kinds.some(({ isRanked }) => isRanked)) return 'Language models';
  return kinds.some(({ name }) => name === 'shell') ? 'A shell user' : 'Scripted controls';
}

/** Sections that open on demand, each under its own heading. */
function folds(...sections: Block[][]): object[] {
  return sections.filter(({ length }) => length > 0).map(([heading, ...blocks]) => ({ heading, blocks }));
}
