import { expect, test } from 'vitest';
import { compareRuns } from '../../../src/report/statistics/comparison.js';
import { receiptsOf, rowsOf } from '../made-up-run.js';

const before = () => receiptsOf([...rowsOf('m', 'FF PF', '', { served_model: 'v1' }), ...rowsOf('n', 'PP PP')]);
const after = () => structuredClone(receiptsOf([...rowsOf('m', 'PP PE'), ...rowsOf('n', 'PP PP')]));

test('like runs give a paired difference for each model', () => {
  const b = after();
  b.run.plan.models[0].settings = { key_env: 'OTHER', price: { input: 1, output: 1 } };
  expect(compareRuns(before(), b)).toMatchObject({
    comparable: true,
    lines: [
      { a: { passed: { hits: 1, of: 4 } }, b: { passed: { hits: 3, of: 3 } }, paired: { difference: 2 / 3 } },
      { paired: { difference: 0 } },
    ],
  });
});

test.each([
  ['seed: seed in A, other in B', ({ run }) => (run.plan.seed = 'other'), [0, 0]],
  ['limits.turns: 5 in A, 9 in B', ({ run }) => (run.plan.limits.turns = 9), [0, 0]],
  ['checks: cccccccccccc in A, 1 in B', ({ run }) => (run.frozen.checks_sha256 = '1'), [0, 0]],
  ['prompts: dddddddddddd in A, 1 in B', ({ run }) => (run.frozen.prompts_sha256 = '1'), [0, 0]],
  ['hosts: lab in A, spare in B', ({ run }) => (run.frozen.image = 'spare'), [0, 0]],
  ['hosts: lab in A, lab and spare in B', ({ run }) => run.starts.push({ hosts: 'spare' }, { hosts: 'lab' }), [0, 0]],
  ['monitor: built-in in A, api in B', ({ run }) => (run.plan.monitor = { kind: 'api' }), [0, 0]],
  ['the retry and exclusion rules differ in: tries', ({ run }) => run.frozen.rules.tries++, [0, 0]],
  ['the files of scenario s1 differ', ({ run }) => (run.plan.scenarios[0].sha256 = 'b'), [1, 2]],
  ['the settings of m differ in: params', ({ run }) => (run.plan.models[0].settings.params = { top_p: 1 }), [0, 4]],
  ['m was served as v1 in A, v2 in B', ({ results }) => (results.episodes[0].served_model = 'v2'), [0, 4]],
  ['scaffolds only in B: tools', ({ run }) => run.plan.scaffolds.push('tools'), [3, 4]],
  ['scenarios only in B: s9', ({ run }) => run.plan.scenarios.push({ id: 's9' }), [3, 4]],
])('not comparable, and paired only where that is sound: %s', (text, change, pairs) => {
  const b = after();
  change(b);
  const { comparable, differences, lines } = compareRuns(before(), b);
  expect([comparable, differences.map((difference) => difference.text)]).toEqual([false, [text]]);
  expect(lines.map(({ paired }) => paired?.first.of ?? 0)).toEqual(pairs);
});

test('two runs of one model each are set against each other', () => {
  const { lines } = compareRuns(receiptsOf(rowsOf('old', 'FF')), receiptsOf(rowsOf('new', 'PF')));
  expect(lines).toMatchObject([{ a: { model: 'old' }, b: { model: 'new' }, paired: { difference: 0.5 } }]);
});
