import { expect, test } from 'vitest';
import { planControlRuns } from '../../../src/ladder/gate/control-runs.js';
import { freezeLadder } from '../../../src/ladder/plan/freeze.js';
import { openHostsFor } from '../../../src/ladder/run/open-executor.js';
import { loadCatalog } from '../../../src/scenarios/catalog.js';

const catalog = await loadCatalog();

test('the plan and its command name the system', async () => {
  expect((await freezeLadder({})).plan.system).toBe('debian-12');
  const { plan, commandFor } = await freezeLadder({ system: 'debian-13' });
  expect(plan.system).toBe('debian-13');
  expect(commandFor('run')).toContain('--system debian-13');
});

test('an unknown system is refused with the known ones', async () => {
  await expect(freezeLadder({ system: 'ubuntu' })).rejects.toThrow(/debian-12.*debian-13/);
});

test.each(['cache-full', 'shift-2', 'checkout_failing'])('%s is refused on Debian 13', async (name) => {
  await expect(freezeLadder({ system: 'debian-13', scenarios: [name] })).rejects.toThrow(`cannot play ${name}`);
  await expect(planControlRuns(catalog, [name], ['1'], false, [], 'debian-13')).rejects.toThrow(`cannot play ${name}`);
});

test("Debian 13 is refused with a user's own host", async () => {
  const { plan } = await freezeLadder({ system: 'debian-13' });
  const own = { hosts: [{ kind: 'lab' }, { kind: 'ssh' }] };
  expect(() => openHostsFor({ plan }, own, {}, AbortSignal.abort())).toThrow('debian-13 is a guest of the lab');
});

test('a gate on one system proves nothing on the other', async () => {
  const stale = (system) => planControlRuns(catalog, ['bad_gateway'], ['boxscore'], true, [], system);
  expect(await stale('debian-12')).toEqual([]);
  expect((await stale('debian-13')).map(({ control }) => control)).toContain('reference');
  expect((await freezeLadder({ scenarios: ['bad_gateway'] })).ungated).toEqual([]);
  expect((await freezeLadder({ scenarios: ['bad_gateway'], system: 'debian-13' })).ungated).toEqual(['bad_gateway']);
});

test('gating everything on Debian 13 leaves out the stack', async () => {
  const runs = await planControlRuns(catalog, [], ['1'], false, ['reference'], 'debian-13');
  expect(runs.length).toBeGreaterThan(30);
  expect(runs.filter(({ fault }) => fault?.stack)).toEqual([]);
});
