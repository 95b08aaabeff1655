import { expect, test } from 'vitest';
import { inArmingOrder } from '../../src/gate/order.js';
import { planTrials } from '../../src/gate/trials.js';
import { PREPARED_KEPT } from '../../src/hosts/lab/cache.js';
import { loadCatalog } from '../../src/scenarios/catalog.js';

test('a gate of the whole catalogue runs each trial once, and arms no variant twice', async () => {
  const trials = await planTrials(await loadCatalog(), [], ['a'], false);
  const ordered = inArmingOrder(trials);
  expect(ordered.map((trial) => trials.indexOf(trial)).sort((a, b) => a - b)).toEqual([...trials.keys()]);

  const keys = ordered.map(({ variant }) => variant.key);
  let kept = [];
  const armed = keys.filter((key) => {
    const isMissing = !kept.includes(key);
    kept = [key, ...kept.filter((other) => other !== key)].slice(0, PREPARED_KEPT);
    return isMissing;
  });
  expect(armed.length).toBeGreaterThan(PREPARED_KEPT);
  expect(armed).toEqual([...new Set(keys)]);
  expect(keys[0]).not.toBe(keys[1]);
});
