import { mean } from 'simple-statistics';
import { groupBy, total } from '../../core/util/lists.js';
import { levelsIn } from '../../receipts/formats/level-search.js';
import type { Plan } from '../../receipts/formats/plan.js';
import type { EpisodeRow } from '../../receipts/formats/results.js';
import { lineKey } from './entrant.js';
import { type Rate, tally } from './tally.js';

/** The shifts of one level: `hits` passed. */
export type LevelRate = Rate & { level: number };

/** The level at which half of the shifts pass. It is never extrapolated beyond the levels that were tried. */
export interface Level {
  /** With `above` or `below`, `level` is the highest or lowest that was tried. */
  kind: 'at' | 'above' | 'below';
  level: number;
  /** The 95% interval. An end is null if it lies outside the levels tried, on that side. */
  low: number | null;
  high: number | null;
}

export interface LevelEstimate extends Level {
  logLikelihood: number;
  /** The fitted chance of a pass. */
  chanceAt(level: number): number;
}

/** One line of the leaderboard on the shifts. */
export interface LevelLine {
  sample: EpisodeRow;
  levels: (LevelRate & { scenario: string; meanScore: number; overflows: number })[];
  estimate: LevelEstimate;
}

/** At 1, faults fail independently. The upper bound keeps the fit finite when the passes end abruptly. */
const STEEPNESS = [0.1, 10] as const;
/** Half of the 95th percentile of chi-squared with one degree of freedom. */
const DROP = 3.841_458_820_694_124 / 2;
/** In natural logarithms, how far outside the levels tried the best fit is looked for. */
const MARGIN = 12;
const TOLERANCE = 1e-6;
/** With three shifts at a level, the plain test gives up to 10% false alarms in simulation. This keeps them near 3%. */
const SMALL_SAMPLE_FACTOR = 4;

export function levelLines(rows: readonly EpisodeRow[], plan: Plan): LevelLine[] {
  const levelOf = levelsIn(plan);
  const scored = rows.filter(({ status, scenario }) => status === 'scored' && levelOf.has(scenario));
  return [...groupBy(scored, lineKey).values()].map((own) => {
    const levels = [...groupBy(own, ({ scenario }) => scenario)]
      .map(([scenario, shifts]) => ({
        scenario,
        level: levelOf.get(scenario) as number,
        ...tally(shifts).passed,
        meanScore: mean(shifts.map(({ score }) => score ?? 0)),
        overflows: shifts.filter(({ stop }) => stop === 'context_overflow').length,
      }))
      .sort((one, other) => one.level - other.level);
    return { sample: own[0], levels, estimate: estimateLevel(levels) };
  });
}

/** Sorts levels as they are shown: to one decimal, with "above 8" just after 8. */
export function levelOrder({ kind, level }: Level): number {
  return Number(level.toFixed(1)) + { below: -0.01, at: 0, above: 0.01 }[kind];
}

/** Fits P(pass) = 2^-((level / L)^steepness) by maximum likelihood. The interval of L is its profile likelihood's. */
export function estimateLevel(rates: readonly LevelRate[]): LevelEstimate {
  const tried = rates.map(({ level }) => level);
  const [lowest, highest] = [Math.min(...tried), Math.max(...tried)];
  const [first, last] = [Math.log(lowest), Math.log(highest)];
  const fitAt = (logHalf: number): Peak => peakOf((steepness) => likelihood(rates, logHalf, steepness), ...STEEPNESS);
  const profile = (logHalf: number): number => fitAt(logHalf).value;
  // Where every shift went the same way, the likelihood only approaches its top, and is flat to the search.
  const best = rates.every(({ hits, of }) => hits === of)
    ? { at: last + MARGIN, value: 0 }
    : rates.every(({ hits }) => hits === 0)
      ? { at: first - MARGIN, value: 0 }
      : peakOf(profile, first - MARGIN, last + MARGIN);
  const inRange = (logLevel: number): number => Math.min(highest, Math.max(lowest, Math.exp(logLevel)));
  const isPlausible = (logHalf: number): boolean => profile(logHalf) >= best.value - DROP;
  const endTowards = (edge: number): number | null =>
    isPlausible(edge) ? null : inRange(lastWhere(isPlausible, best.at, edge));
  const kind = best.at > last + 10 * TOLERANCE ? 'above' : best.at < first - 10 * TOLERANCE ? 'below' : 'at';
  const steepness = fitAt(best.at).at;
  return {
    kind,
    level: inRange(best.at),
    low: kind === 'below' ? null : endTowards(first),
    high: kind === 'above' ? null : endTowards(last),
    logLikelihood: best.value,
    chanceAt: (level) => Math.exp(-hazard(level, best.at, steepness)),
  };
}

/** The p-value of a likelihood-ratio test that both have one curve. With two degrees of freedom, it is the ratio itself. */
export function chanceOfOneCurve(one: readonly LevelRate[], other: readonly LevelRate[]): number {
  const fitOf = (rates: readonly LevelRate[]): number => estimateLevel(rates).logLikelihood;
  return Math.min(1, SMALL_SAMPLE_FACTOR * Math.exp(fitOf([...one, ...other]) - fitOf(one) - fitOf(other)));
}

function hazard(level: number, logHalf: number, steepness: number): number {
  return Math.LN2 * Math.exp(steepness * (Math.log(level) - logHalf));
}

/** Its logarithm. */
function likelihood(rates: readonly LevelRate[], logHalf: number, steepness: number): number {
  return total(
    rates.map(({ level, hits, of }) => {
      const rate = hazard(level, logHalf, steepness);
      return (of - hits) * Math.log(-Math.expm1(-rate)) - hits * rate;
    }),
  );
}

interface Peak {
  at: number;
  value: number;
}

/** A ternary search, for a function with one peak between the bounds. */
function peakOf(value: (at: number) => number, from: number, to: number): Peak {
  let [low, high] = [from, to];
  while (high - low > TOLERANCE) {
    const third = (high - low) / 3;
    if (value(low + third) < value(high - third)) low += third;
    else high -= third;
  }
  return { at: low, value: value(low) };
}

/** A bisection between a point that meets the test and one that does not. */
function lastWhere(test: (at: number) => boolean, inside: number, outside: number): number {
  const middle = (inside + outside) / 2;
  if (Math.abs(inside - outside) < TOLERANCE) return middle;
  return test(middle) ? lastWhere(test, middle, outside) : lastWhere(test, inside, middle);
}
