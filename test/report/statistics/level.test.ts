import { expect, test } from 'vitest';
import { sha256 } from '../../../src/core/util/sha256.js';
import { gatherResults } from '../../../src/receipts/formats/gather.js';
import { searchState } from '../../../src/receipts/formats/level-search.js';
import { runEnding } from '../../../src/report/commands/run-ending.js';
import { toMarkdown } from '../../../src/report/document/markdown.js';
import { runReport } from '../../../src/report/run-report.js';
import { intervalText, levelReport, levelText } from '../../../src/report/sections/level-report.js';
import { estimateLevel } from '../../../src/report/statistics/level.js';
import { findRegression } from '../../../src/report/statistics/regression.js';
import { standingsOf } from '../../../src/report/statistics/standings.js';
import { receiptsOf, rowsOf } from '../made-up-run.js';
import reference from './level-reference.json' with { type: 'json' };

const LEVELS = [1, 2, 4, 8, 12, 16, 20, 24];
const rates = (levels: number[], passes: number[], of: number) =>
  passes.map((hits, at) => ({ level: levels[at], hits, of }));

test.each(reference.cases)('$passes of $shifts give the fit of statsmodels', ({ levels, passes, shifts, ...fit }) => {
  const near = (value: number | null) => value && expect.closeTo(value, 3);
  expect(estimateLevel(rates(levels, passes, shifts))).toMatchObject({
    kind: 'at',
    level: near(fit.level),
    low: near(fit.low),
    high: near(fit.high),
  });
});

test.each([
  [[3, 3, 3, 3, 3, 3, 3, 3], 'above 24', /^2\d(\.\d)? or more$/],
  [[3, 3, 3, 3, 3, 2, 3, 3], 'above 24', /or more$/],
  [[0, 0, 0], 'below 1', /^1(\.\d)? or less$/],
  [[1], 'below 1', /^too few shifts$/],
  [[3, 3, 3, 0], /^6\./, /^4 to 8$/],
])('passes of %j in three give the level %s', (passes, level, interval) => {
  const estimate = estimateLevel(rates(LEVELS, passes, 3));
  expect(levelText(estimate)).toMatch(level);
  expect(intervalText(estimate)).toMatch(interval);
});

/** An operator that fixes each fault with this chance passes half of the shifts at log(0.5) / log(chance). */
test.each([
  [0.8, false],
  [0.9, false],
  [0.95, false],
  [0.8, true],
  [0.9, true],
  [0.95, true],
])('the interval covers the level of an operator that fixes %d of the faults (searching: %s)', (chance, searches) => {
  const theory = Math.log(0.5) / Math.log(chance);
  let draws = 0;
  const fixes = (): boolean => Number.parseInt(sha256(`${chance} ${draws++}`).slice(0, 8), 16) / 2 ** 32 < chance;
  const passesAt = (level: number): number => [1, 2, 3].filter(() => Array.from({ length: level }).every(fixes)).length;
  const covered = Array.from({ length: 100 }).filter(() => {
    const passes = LEVELS.map(passesAt);
    const stop = searches ? passes.findIndex((hits) => hits < 2) : -1;
    const { low, high } = estimateLevel(rates(LEVELS, stop === -1 ? passes : passes.slice(0, stop + 1), 3));
    return (low ?? 0) <= theory && theory <= (high ?? Number.POSITIVE_INFINITY);
  });
  expect(covered.length).toBeGreaterThanOrEqual(90);
});

function search(outcomes: string, others = []) {
  const rows = [...rowsOf('model', outcomes, '', { redraws: 0 }), ...others];
  const { run, results, spending } = receiptsOf(rows, { find_level: { climb_at: 0.5 } });
  for (const [at, scenario] of run.plan.scenarios.entries()) scenario.level = LEVELS[at];
  return { run, spending, results: gatherResults(run, new Map(results.episodes.map((row) => [row.id, row]))) };
}

test.each([
  ['--- --- ---', ['s1'], 9],
  ['PFP --- ---', ['s2'], 9],
  ['PFX --- ---', ['s2'], 9],
  ['PPE --- ---', ['s1'], 9],
  ['FF- --- ---', ['s1'], 9],
  ['PPP FPF ---', [], 6],
  ['UUU --- ---', [], 3],
])('after %s the search plays %j, and has %d rows', (outcomes, due, count) => {
  const { run, results } = search(outcomes);
  const { waiting } = searchState(run.plan, results.episodes);
  const next = results.episodes.filter(({ id, status }) => ['not_run', 'error'].includes(status) && !waiting.has(id));
  expect([...new Set(next.map(({ scenario }) => scenario))]).toEqual(due);
  expect(results.episodes).toHaveLength(count);
});

test('the report has the level, each level that was played, the overflows and the redraws', () => {
  const receipts = search('PPP PPF FFF ---');
  Object.assign(receipts.results.episodes[8], { stop: 'context_overflow', score: 0.75, redraws: 2 });
  const text = toMarkdown(levelReport(receipts));
  expect(text).toMatch(/\| text +\| 2\.\d +\| 1\.\d to 3\.\d/);
  expect(text).toMatch(/\| s3 +\| 0\/3 0% +\| 0\.25 +\| 1\/3/);
  expect(text).toContain('on 9 shifts. Draws that failed this proof and were replaced: 2.');
  expect(text).not.toContain('s4');
});

test('a search ranks by level, although the model that stopped early has the higher pass rate', () => {
  const receipts = search('PPF PPF PPF PPF PPF', [
    ...rowsOf('early', 'PPP PPP PFF --- ---'),
    ...rowsOf('top', 'PPP PPP PPP PPP PPP'),
    ...rowsOf('cut-short', 'PPP PPP PPP PPP PP-'),
  ]);
  expect(standingsOf(receipts).map(({ model, rank, division }) => [model, rank, division])).toEqual([
    ['model', 1, 'ranked'],
    ['top', 1, 'ranked'],
    ['early', 3, 'ranked'],
    ['cut-short', null, 'incomplete'],
  ]);
  const text = toMarkdown(runReport(receipts));
  expect(text).toMatch(/^The level of \w+ with text is above 12 .* The level of early with text is 3\.\d /m);
  expect(text).toMatch(/Ranked by level\n\n.*\| Level \|[\s\S]*early \| text \| 7\/9 78% \|[^|]+\| 3\.\d \|/);
  expect(text).not.toContain('Pass rate by cost and size');
});

test("in a search, a model's best scaffold is the one with the highest level", () => {
  const [standing] = standingsOf(search('PPP PPP PFF --- ---', rowsOf('model', '', 'PPF PPF PPF PPF PPF')));
  expect(standing).toMatchObject({ best: 'tools', rank: 1 });
});

test('a run ends with the level and its interval', () => {
  expect(toMarkdown(runEnding(search('PPP PPF FFF ---'), 'run'))).toMatch(/\| text +\| 2\.\d +\| 1\.\d to 3\.\d/);
});

test("the summary gives the shifts' own limits", () => {
  const receipts = search('PPP PPP');
  for (const scenario of receipts.run.plan.scenarios)
    scenario.limits = { ...receipts.run.plan.limits, turns: 40 + 10 * scenario.level, episode_seconds: 2700 };
  expect(toMarkdown(runReport(receipts))).toContain('An episode was limited to 50–60 turns and 2700 s');
});

test.each([
  ['FFF --- --- --- --- --- --- ---', 'regression'],
  ['PPP PFF --- --- --- --- --- ---', 'regression'],
  ['PPP PPP PPP PPP PPP PPP PFF ---', 'none'],
  ['PPP PPP --- --- --- --- --- ---', 'incomplete'],
])('after a search that passed every shift, %s gives the verdict %s', (outcomes, verdict) => {
  expect(findRegression(search('PPP PPP PPP PPP PPP PPP PPP PPP'), search(outcomes)).verdict).toBe(verdict);
});

test.each([0.8, 0.9, 0.97])(
  'two searches of an operator that fixes %d of the faults are seldom a regression',
  (chance) => {
    let draws = 0;
    const fixes = (): boolean => Number.parseInt(sha256(`${chance} ${draws++}`).slice(0, 8), 16) / 2 ** 32 < chance;
    const play = () => {
      const words = LEVELS.map((level) =>
        [1, 2, 3].map(() => (Array.from({ length: level }).every(fixes) ? 'P' : 'F')).join(''),
      );
      const stop = words.findIndex((word) => /F.*F/.test(word));
      return search(words.map((word, at) => (stop !== -1 && at > stop ? '---' : word)).join(' '));
    };
    const alarms = Array.from({ length: 200 }).filter(() => findRegression(play(), play()).verdict !== 'none');
    expect(alarms.length).toBeLessThanOrEqual(10);
  },
);
