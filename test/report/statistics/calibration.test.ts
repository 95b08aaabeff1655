import { expect, test } from 'vitest';
import { calibrateTiers } from '../../../src/report/statistics/calibration.js';
import { receiptsOf, rowsOf } from '../made-up-run.js';

const [ALL, NONE] = ['PPP PPP PPP', 'FFF FFF FFF'];
const calibrate = (...rows) => calibrateTiers([receiptsOf(rows.flat())])[0];
const cells = ({ missing }) => missing.map(({ model, scenario, needs }) => `${model} ${scenario} ${needs}`);

test.each([
  [ALL, NONE, { verdict: 'separates', contrast: { better: 'a', worse: 'b', paired: { difference: 1 } } }],
  [NONE, ALL, { verdict: 'separates', contrast: { better: 'b', worse: 'a' } }],
  [ALL, ALL, { verdict: 'saturated', at: 'ceiling' }],
  [NONE, NONE, { verdict: 'saturated', at: 'floor' }],
  ['PPF PFF PPF', 'PFF FPF PPF', { verdict: 'does_not_separate' }],
])('%s against %s gives %j', (a, b, finding) => {
  expect(calibrate(rowsOf('a', a), rowsOf('b', b))).toMatchObject(finding);
});

test('a gap between scaffolds is not one between models', () => {
  expect(calibrate(rowsOf('a', ALL, NONE), rowsOf('b', NONE, ALL))).toMatchObject({ verdict: 'saturated' });
});

test('a difference that would do for two models does not for the widest of many', () => {
  const [high, low] = [rowsOf('a', ALL), rowsOf('b', 'PFF PFF FFP')];
  expect(calibrate(high, low).verdict).toBe('separates');
  expect(calibrate(high, low, ...[...'cdefghi'].map((id) => rowsOf(id, 'PPF PPF PFF'))).verdict).toBe(
    'does_not_separate',
  );
});

test('collect names the fewest cells that are missing', () => {
  expect(cells(calibrate(rowsOf('a', 'PPP --- PPP PPP'), rowsOf('b', 'PEX FFF FFF FFE')))).toEqual([
    'b s4 1',
    'b s1 2',
  ]);
  expect(cells(calibrate(rowsOf('a', 'PPP PPP'), rowsOf('b', 'FFF FFF')))).toEqual(['a null 3', 'b null 3']);
});

test.each([
  ['a second scaffold', []],
  ['a script', rowsOf('script/idle', NONE)],
  ['a model that was never driven', rowsOf('b', 'NNN NNN LLL')],
  ['an ungated fault', rowsOf('b', NONE, '', { ungated: ['disk'] })],
])('%s does not stand in for a second model', (_, rows) => {
  expect(calibrate(rowsOf('a', ALL, ALL), rows)).toMatchObject({
    verdict: 'collect',
    missing: Array(3).fill({ needs: 3 }),
  });
});

test('attempts add up over runs, and a family that no run has is still missing', () => {
  const runs = ['PP PP PP', 'P P P'].map((words) => receiptsOf([...rowsOf('a', words), ...rowsOf('b', words)]));
  expect(calibrateTiers(runs)[0].verdict).toBe('saturated');
  const known = ['x', 'y', 'z'].map((id) => ({ id, tier: 'made-up', family: 'disks' }));
  expect(calibrateTiers(runs, known)[0].missing).toMatchObject(Array(6).fill({ family: 'disks', has: 0 }));
});
