import { gammaln, sum } from 'simple-statistics';
import type { PlayedIn } from '../../core/protocol/scaffold.js';
import { type Factors, factorsOf } from '../../receipts/formats/axes.js';
import type { Plan } from '../../receipts/formats/plan.js';
import { type EpisodeRow, isPending } from '../../receipts/formats/results.js';
import { matchedLines } from './comparison.js';
import { type Difference, differencesBetween } from './differences.js';
import { chanceOfOneCurve, levelLines } from './level.js';
import { pairsOf } from './paired.js';
import type { ScoredRun } from './standings.js';

/** How often two runs of unchanged players may be called a regression. */
const FALSE_ALARMS = 0.05;
/** With fewer pairs, even losing them all could be chance. */
export const FEWEST_PAIRS: number = Math.ceil(-Math.log2(FALSE_ALARMS));

/** One model in one scaffold that both runs planned. `model` is its name in B. */
export interface RegressionLine extends Factors {
  model: string;
  scripted: boolean;
  scaffold: PlayedIn;
  pairs: number;
  /** The ids of B's episodes that did worse than their partner in A. */
  worse: string[];
  better: number;
  /** The chance of at least so many worse ones if nothing changed. Null for scripts, which have no noise. */
  chance: number | null;
  /** B's search for the level ended below A's, so `chance` also covers the shifts that only A played. */
  stopped_lower?: true;
  regressed: boolean;
}

type TestedLine = Omit<RegressionLine, 'regressed'>;

export interface Regression {
  /** `unknown`: something that A scored has no pair. `incomplete`: B has episodes still to play. */
  verdict: 'regression' | 'none' | 'unknown' | 'incomplete';
  /** The differences that keep episodes from being paired. */
  obstacles: string[];
  /** The other differences, any of which may be the cause of a regression. */
  changes: string[];
  lines: RegressionLine[];
}

/**
 * Whether B is worse than A on these very scenarios, by an exact sign test over pairs. A changed model, agent or
 * prompt is what such a test is for, so only a change in the measurement prevents pairing.
 */
export function findRegression(a: ScoredRun, b: ScoredRun): Regression {
  const differences = differencesBetween(a, b).filter(({ scope }) => scope !== 'extent');
  const obstacles = differences.filter(preventsPairing);
  const isSound = (row: EpisodeRow): boolean =>
    obstacles.every(({ scope, subject }) => scope === 'scenario' && subject !== row.scenario);
  const shared = matchedLines(a, b).flatMap(([rowsA, rowsB]) => {
    const soundA = rowsA.filter(isSound);
    const paired = rowsA.length > 0 && testLine(soundA, rowsB);
    if (!paired) return [];
    const line = withLevelTest(paired, soundA, rowsB.filter(isSound), b.run.plan);
    const lacksPairs = line.pairs === 0 && rowsA.some(({ status }) => status === 'scored');
    return { line, lacksPairs, isIncomplete: rowsB.some(isPending) };
  });
  const level = levelFor(shared.map(({ line }) => line));
  const lines = shared.map(({ line }) => ({
    ...line,
    regressed: line.chance === null ? line.worse.length > 0 : line.chance <= level,
  }));
  const verdicts: [Regression['verdict'], boolean][] = [
    ['regression', lines.some(({ regressed }) => regressed)],
    ['unknown', obstacles.some(({ scope }) => scope !== 'scenario')],
    ['incomplete', shared.some(({ isIncomplete }) => isIncomplete)],
    ['unknown', lines.every(({ pairs }) => pairs === 0) || shared.some(({ lacksPairs }) => lacksPairs)],
  ];
  const verdict = verdicts.find(([, holds]) => holds)?.[0] ?? 'none';
  const changes = differences.filter((difference) => !preventsPairing(difference));
  return { verdict, obstacles: obstacles.map(({ text }) => text), changes: changes.map(({ text }) => text), lines };
}

/** A lab that is built each week gets that week's Debian updates, so other hosts cannot be an obstacle. */
function preventsPairing({ scope, text }: Difference): boolean {
  return scope === 'method' || scope === 'scenario' || (scope === 'setting' && !text.startsWith('hosts: '));
}

function testLine(rowsA: readonly EpisodeRow[], rowsB: readonly EpisodeRow[]): TestedLine | undefined {
  const [sample] = rowsB;
  if (!sample) return undefined;
  const pairs = pairsOf(rowsA, rowsB);
  const worse = pairs.filter(([was, now]) => meritOf(now) < meritOf(was)).map(([, { id }]) => id);
  const better = pairs.filter(([was, now]) => meritOf(now) > meritOf(was)).length;
  const { model, scripted, scaffold } = sample;
  const chance = scripted && rowsA.every((row) => row.scripted) ? null : signTest(worse.length, better);
  return { model, scripted, scaffold, ...factorsOf(sample), pairs: pairs.length, worse, better, chance };
}

/** A search that stops early leaves few pairs, however much worse the model is, so there the fitted curves are compared too. */
function withLevelTest(
  line: TestedLine,
  rowsA: readonly EpisodeRow[],
  rowsB: readonly EpisodeRow[],
  planB: Plan,
): TestedLine {
  if (!planB.find_level || line.chance === null || rowsB.some(isPending)) return line;
  const [was = [], now = []] = [rowsA, rowsB].map((rows) => levelLines(rows, planB)[0]?.levels);
  if (now.length === 0 || (now.at(-1)?.level ?? 0) >= (was.at(-1)?.level ?? 0)) return line;
  return { ...line, chance: Math.min(line.chance, chanceOfOneCurve(was, now)), stopped_lower: true };
}

/** A harm is worse than fixing nothing, though both score 0. */
function meritOf({ harms, score }: EpisodeRow): number {
  return harms.length > 0 ? -1 : (score ?? 0);
}

/** The chance that a fair coin gives `worse` or more heads in `worse + better` throws. */
export function signTest(worse: number, better: number): number {
  const throws = worse + better;
  const chanceOf = (heads: number): number =>
    Math.exp(gammaln(throws + 1) - gammaln(heads + 1) - gammaln(throws - heads + 1) - throws * Math.LN2);
  return Math.min(1, sum(Array.from({ length: better + 1 }, (_, more) => chanceOf(worse + more))));
}

/**
 * The largest chance that counts, by Benjamini and Hochberg's rule, so that more lines bring no more false alarms.
 * A line with too few changed pairs can never count, and so does not make the rule stricter.
 */
function levelFor(lines: readonly TestedLine[]): number {
  const chances = lines
    .flatMap(({ worse, better, chance, stopped_lower }) =>
      chance !== null && (stopped_lower || worse.length + better >= FEWEST_PAIRS) ? chance : [],
    )
    .sort((one, other) => one - other);
  return chances.findLast((chance, at) => chance <= (FALSE_ALARMS * (at + 1)) / chances.length) ?? -1;
}
