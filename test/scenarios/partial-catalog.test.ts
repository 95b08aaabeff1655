import { expect, test } from 'vitest';
import { loadCatalog, selectScenarios } from '../../src/scenarios/catalog.js';

const whole = await loadCatalog();

test.each([['storage'], ['core'], ['expert'], ['restraint', 'raid_degraded', 'raid-mirror']])(
  'a catalogue loaded for %s has the same scenarios as the whole, and no fault that they do not use',
  async (...names) => {
    const catalog = await loadCatalog([], names);
    const scenarios = selectScenarios(whole, names);
    expect(selectScenarios(catalog, names)).toEqual(scenarios);
    expect(new Set(catalog.faults.keys())).toEqual(
      new Set(scenarios.flatMap(({ faults }) => faults.map(({ id }) => id))),
    );
    expect(catalog.faultIds).toEqual([...whole.faults.keys()]);
  },
);

test('an unknown name is refused with all the names that there are', async () => {
  const catalog = await loadCatalog([], ['storage', 'nonsense']);
  expect(() => selectScenarios(catalog, ['nonsense'])).toThrow(/restraint.*crash-loop/);
});
