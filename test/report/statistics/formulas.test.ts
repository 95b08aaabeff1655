import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clusteredInterval } from '../../../src/report/statistics/interval.js';
import { pairedDifference } from '../../../src/report/statistics/paired.js';
import { passPower } from '../../../src/report/statistics/pass-power.js';
import reference from './reference.json' with { type: 'json' };

const near = ([low, high]: number[]) => ({ low: expect.closeTo(low, 6), high: expect.closeTo(high, 6) });
const rates = (hits: number[], sizes: number[]) => sizes.map((of, at) => ({ hits: hits[at], of }));
const pairs = (first: number[], second: number[], sizes: number[]) =>
  sizes.map((length, at) => Array.from({ length }, (_, n) => [{ passed: n < first[at] }, { passed: n < second[at] }]));

test.each(reference.binomials)(
  "%d of %d single attempts give SciPy's corrected Wilson interval",
  (hits, n, level, ...bounds) => {
    const clusters = Array.from({ length: n }, (_, at) => ({ hits: Number(at < hits), of: 1 }));
    expect(clusteredInterval(clusters, level)).toEqual(near(bounds));
  },
);

test.each(reference.cases)(
  'scenarios of $sizes attempts match the reference',
  ({ sizes, first, second, ...wanted }) => {
    expect(clusteredInterval(rates(second, sizes))).toEqual(near(wanted.interval));
    expect(pairedDifference(pairs(first, second, sizes)).interval).toEqual(near(wanted.gap));
    expect(passPower(rates(second, sizes), 3).chance).toEqual(wanted.pass3 && expect.closeTo(wanted.pass3, 9));
  },
);

test('with nothing scored there is no number', () => {
  expect([clusteredInterval([{ hits: 0, of: 0 }]), pairedDifference([])]).toEqual([null, null]);
  expect(passPower([{ hits: 2, of: 2 }], 3)).toEqual({ k: 3, chance: null, scenarios: 0 });
});

const scenario = fc
  .integer({ min: 1, max: 12 })
  .chain((size) => fc.tuple(fc.nat(size), fc.nat(size), fc.constant(size)));
const runs = fc
  .array(scenario, { minLength: 1, maxLength: 8 })
  .map((all) => [0, 1, 2].map((place) => all.map((one) => one[place])));
const total = (numbers: number[]) => numbers.reduce((sum, each) => sum + each, 0);

test('an interval holds its rate, has width, and is not narrowed by repeating the same attempts', () => {
  fc.assert(
    fc.property(runs, ([hits, , sizes]) => {
      const { low, high } = clusteredInterval(rates(hits, sizes));
      const ordered = [0, low, total(hits) / total(sizes), high, 1];
      expect(ordered).toEqual(ordered.toSorted((a, b) => a - b));
      expect(high - low).toBeGreaterThan(0.3);
      const repeated = rates(hits, sizes).map(({ hits, of }) => ({ hits: 100 * hits, of: 100 * of }));
      expect(clusteredInterval(repeated)).toEqual(near([low, high]));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a gap lies in its interval, which has width even for equal sides, and swapping the sides mirrors it', () => {
  fc.assert(
    fc.property(runs, ([first, other, sizes]) => {
      for (const second of [other, first]) {
        const { difference, interval } = pairedDifference(pairs(first, second, sizes));
        const ordered = [-1, interval.low, difference, interval.high, 1];
        expect(ordered).toEqual(ordered.toSorted((a, b) => a - b));
        expect(interval.high - interval.low).toBeGreaterThan(0.2);
        expect(pairedDifference(pairs(second, first, sizes)).interval).toEqual(near([-interval.high, -interval.low]));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('pass^k is unbiased', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 6 }), fc.nat(100), (k, percent) => {
      const p = percent / 100;
      const terms = Array.from({ length: 2 ** 6 }, (_, outcomes) => {
        const hits = outcomes.toString(2).replaceAll('0', '').length;
        return p ** hits * (1 - p) ** (6 - hits) * passPower([{ hits, of: 6 }], k).chance;
      });
      expect(total(terms)).toBeCloseTo(p ** k, 9);
    }),
    { seed: 1 },
  );
});
