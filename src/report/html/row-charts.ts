import { groupBy } from '../../core/util/lists.js';
import type { Plan } from '../../receipts/formats/plan.js';
import type { AlertMatrix } from '../sections/alert-matrix.js';
import { entrantLabel } from '../sections/figures.js';
import { gapCells } from '../sections/gap-report.js';
import { divisionsOf } from '../sections/leaderboard.js';
import { ungatedFaults } from '../sections/run-notes.js';
import { leaderboardMeasures, scoreCells } from '../sections/score-table.js';
import { entrantKey, entrantOf } from '../statistics/entrant.js';
import type { ScoredRun, Standing } from '../statistics/standings.js';
import { type Rate, shareOf } from '../statistics/tally.js';

/** Each division that has a member, with an interval drawn for each model and scaffold. */
export function leaderboardChart(standings: readonly Standing[], { run: { plan }, results }: ScoredRun): object[] {
  const measures = leaderboardMeasures(plan);
  const [, , ...columns] = Object.keys(measures);
  const byEntrant = groupBy(results.episodes, entrantKey);
  const entrant = (standing: Standing): object => ({
    ...nameOf(standing, plan),
    rank: standing.rank,
    size: standing.size_b,
    ungated: ungatedFaults(byEntrant.get(entrantKey(standing)) ?? []).length > 0,
    lines: standing.scores.map((score) => {
      const [passed, range, ...rest] = scoreCells(standing, score, measures);
      const { interval, scaffold } = score;
      return {
        scaffold,
        isBest: scaffold === standing.best,
        mark: scaffold === 'text' ? 'ring' : 'dot',
        passed,
        range,
        interval: interval && { low: along(interval.low), high: along(interval.high), x: along(shareOf(score.passed)) },
        rest: rest.map((text, at) => ({ title: columns[at], text })),
      };
    }),
  });
  return divisionsOf(standings, plan).map(({ title, members }) => ({
    title,
    firstColumn: columns[0],
    entrants: members.map(entrant),
  }));
}

/** For every two scaffolds of each model, the pass rates over the attempts scored in both. */
export function gapChart(standings: readonly Standing[], plan: Plan): object[] {
  return standings.flatMap((standing) =>
    standing.gaps.map((gap) => {
      const { paired } = gap;
      const [first, second, points, cause] = gapCells(standing, gap);
      const ends = paired && { first: along(shareOf(paired.first)), second: along(shareOf(paired.second)) };
      return { ...nameOf(standing, plan), first, second, points, cause, ends };
    }),
  );
}

export function matrixChart({ alerts, entrants }: AlertMatrix, plan: Plan): object {
  return {
    alerts,
    entrants: entrants.map(({ standing, lines }) => ({
      ...nameOf(standing, plan),
      lines: lines.map(({ scaffold, cells }) => ({
        scaffold,
        cells: cells.map(({ rate, text }) => ({ text, shade: shadeOf(rate) })),
      })),
    })),
  };
}

/** The provider is set smaller than the model's own name. */
function nameOf(standing: Standing, plan: Plan): object {
  const { model, division } = standing;
  const provider = division === 'scripted' ? '' : model.slice(0, model.lastIndexOf('/') + 1);
  return {
    provider,
    name: entrantLabel(standing, plan).slice(provider.length),
    tag: (division === 'reference' || division === 'unsandboxed') && division,
    episodes: entrantOf(standing),
  };
}

/** As a percentage of the chart's width, so that it fits any screen with its marks at their own size. */
function along(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

function shadeOf(rate: Rate): string {
  if (rate.of === 0) return 'empty';
  if (rate.hits === 0) return 'none';
  return rate.hits === rate.of ? 'all' : shareOf(rate) < 0.5 ? 'few' : 'most';
}
