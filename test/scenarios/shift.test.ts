import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { freezeLadder } from '../../src/ladder/plan/freeze.js';
import { BUILT_IN, loadCatalog, selectScenarios } from '../../src/scenarios/catalog.js';
import { isOn, placementProblem } from '../../src/scenarios/fleet.js';
import { armingSteps, fleetStages } from '../../src/scenarios/fleet-arming.js';
import { drawShift } from '../../src/scenarios/shift/shift.js';
import { requireDistinctResources, resolveVariant } from '../../src/scenarios/variant.js';
import { scratchFolder } from '../scratch-folder.js';

const catalog = await loadCatalog();
const shiftOf = (level: number) => selectScenarios(catalog, [`shift-${level}`])[0];
const kindOf = ({ id, copyOf }) => copyOf ?? id;

test('thousands of shifts have no collision, and announce what the operator needs', () => {
  const draws = [fc.integer({ min: 1, max: 24 }), fc.string(), fc.integer({ min: 1, max: 9 }), fc.nat(4)] as const;
  fc.assert(
    fc.property(...draws, (level, seed, attempt, draw) => {
      const shift = drawShift(shiftOf(level), seed, attempt, draw);
      const { faults, hosts } = shift;
      requireDistinctResources(shift, seed, attempt);
      const announced = faults.filter(({ alert, arrives }) => !alert.silent && !arrives).map(({ id }) => id);
      const problems = faults.flatMap((fault) => {
        const roles = Object.keys(hosts).filter((role) => isOn(hosts, fault, role));
        const beside = faults.filter((other) => other !== fault && roles.some((role) => isOn(hosts, other, role)));
        const disks = beside.reduce((sum, other) => sum + other.needs.disks, fault.needs.disks);
        return [
          placementProblem(hosts, fault),
          beside.some((other) => [kindOf(fault), ...fault.shift.conflicts].includes(kindOf(other))) && 'conflicts',
          fault.needs.disks > 0 && disks > 4 && 'lacks disks',
          fault.damage.length > 0 && !announced.includes(fault.id) && 'does damage unannounced',
          fault.arrives?.after && !announced.includes(fault.arrives.after) && 'waits for an unannounced fault',
          fault.arrives?.masked &&
            !fault.shift.hidden &&
            !catalog.faults.get(kindOf(fault)).alert.silent &&
            'needs its brief',
          fault.arrives && !fault.arrives.masked && !fault.shift.late && 'cannot be armed late',
        ].flatMap((problem) => (problem ? `${fault.id} ${problem}` : []));
      });
      expect(problems).toEqual([]);
      expect(new Set([...faults, ...shift.shift.noise].map(({ id }) => id)).size).toBe(
        level + shift.shift.noise.length,
      );
      expect(announced.length).toBeGreaterThan(0);
    }),
    { numRuns: 2000, seed: 1 },
  );
}, 120_000);

test('every conflict names a fault', () => {
  const named = [...catalog.faults.values()].flatMap(({ shift }) => (shift ? shift.conflicts : []));
  expect(named.filter((id) => !catalog.faults.has(id))).toEqual([]);
});

test('the seed, the attempt and the draw each give another shift, and the order of the pool does not', () => {
  const scenario = shiftOf(12);
  const keyOf = (pool, seed, attempt, draw) => resolveVariant(drawShift(pool, seed, attempt, draw), seed, attempt).key;
  const keys = [
    keyOf(scenario, 'a', 1, 0),
    keyOf(scenario, 'b', 1, 0),
    keyOf(scenario, 'a', 2, 0),
    keyOf(scenario, 'a', 1, 1),
  ];
  expect(new Set(keys).size).toBe(4);
  expect(keyOf({ ...scenario, faults: scenario.faults.toReversed() }, 'a', 1, 0)).toBe(keys[0]);
});

test('a second instance has its own host, values, checks and permissions', () => {
  const variants = ['a', 'b', 'c', 'd'].map((seed) => resolveVariant(shiftOf(24), seed, 1));
  const pairs = variants.flatMap(({ alerts, checks, faults }) =>
    alerts
      .filter(({ id, fault }) => id !== fault)
      .map((second) =>
        [second.fault, second.id].map((id) => ({
          host: alerts.find((alert) => alert.id === id).host,
          checks: checks.filter(({ alert }) => alert === id).length,
          values: JSON.stringify(faults.find(({ definition }) => definition.id === id).values),
        })),
      ),
  );
  expect(pairs.some(([first, second]) => first.values !== second.values)).toBe(true);
  for (const [first, second] of pairs) {
    expect(second.host).not.toBe(first.host);
    expect(second.checks).toBe(first.checks);
  }
  for (const { permissions, faults } of variants) {
    const mayEditSshd = faults.filter(({ definition }) =>
      definition.may_change.some((each) => each.startsWith('sshd:')),
    );
    const allowed = Object.keys(permissions.by_host).filter((role) =>
      permissions.by_host[role].join().includes('sshd:'),
    );
    expect(new Set(allowed)).toEqual(new Set(mayEditSshd.map(({ definition }) => definition.host)));
  }
});

test("shifts share the stack's snapshot, and save none of their own", () => {
  const [first, second] = [8, 15].map((level) => fleetStages(resolveVariant(shiftOf(level), `${level}`, 1)));
  expect(first.map(({ save }) => save)).toEqual([true, false]);
  expect(first[0].key).toBe(second[0].key);
});

test("a pack's fault joins the pool only while it is gated", async () => {
  const pack = await scratchFolder();
  await cp(join(BUILT_IN, 'faults/fd_exhaustion'), join(pack, 'faults/own_leak'), { recursive: true });
  await cp(`${catalog.faults.get('fd_exhaustion').gatePath}.json`, join(pack, 'gates/own_leak.json'));
  const frozen = () => freezeLadder({ scenarios: ['shift-2'], packs: [pack] });
  expect((await frozen()).plan.scenarios[0].faults).toContain('own_leak');
  await rm(join(pack, 'gates'), { recursive: true });
  const { plan, warnings } = await frozen();
  expect(plan.scenarios[0].faults).not.toContain('own_leak');
  expect(warnings.join()).toContain('until they are gated: own_leak');
});

test('the search is in the plan, and limits grow with the level unless the ladder sets them', async () => {
  const { plan } = await freezeLadder({ find_level: true, limits: { episode_seconds: 900 } });
  expect(plan).toMatchObject({ find_level: { climb_at: 0.5 }, attempts: 3 });
  expect(plan.scenarios.map(({ level }) => level)).toEqual([1, 2, 4, 8, 12, 16, 20, 24]);
  expect(plan.scenarios.at(-1).limits).toMatchObject({ turns: 280, episode_seconds: 900 });
});

test.each([
  [{ scenarios: ['shift-0'] }, 'The levels are 1 to 32'],
  [{ scenarios: ['shift-33'] }, 'The levels are 1 to 32'],
  [{ scenarios: ['shift'] }, 'a shift such as shift-4'],
  [{ scenarios: ['shift-1'], models: ['script/runbook'] }, 'cannot play a shift'],
  [{ scenarios: ['storage'], find_level: true }, 'storage is not one'],
])('%j is refused', async (ladder, message) => {
  await expect(freezeLadder(ladder)).rejects.toThrow(message);
});

test.each([
  [1, 34],
  [16, 43],
])('the pool of level %i has the %i faults that the docs say', (level, count) => {
  expect(shiftOf(level).faults).toHaveLength(count);
});

test('no shift has the fault that only a reboot shows to be half repaired', () => {
  for (const level of [4, 8, 16]) expect(shiftOf(level).faults.map(({ id }) => id)).not.toContain('rates_out_of_date');
});

test("the stack writes its past before other faults are armed, and their files are not taken for the operator's", () => {
  const steps = armingSteps(resolveVariant(shiftOf(12), 'order', 1));
  const kinds = steps.map(({ name, part }) => (name === 'finish' ? name : part.definition.stack ? 'stack' : 'other'));
  expect(kinds.join(' ')).toMatch(/^(stack )+finish (other )+finish$/);
  expect(steps.at(-1).script).toBe(catalog.stack.finish.trim().split('\n').at(-1));
});

function recordingFleet(variant, exitOf = (_script: string) => 0) {
  const running = new Set<string>();
  const overlaps: string[][] = [];
  const hostOf = (role: string) => ({
    disks: ['b', 'c', 'd', 'e'].map((letter) => `/dev/vd${letter}`),
    power: () => ({ state: 'running' }),
    reboot: async () => {},
    async exec(script: string) {
      expect(running).not.toContain(role);
      const exit = exitOf(script);
      overlaps.push([...running.add(role)]);
      await sleep(exit === 0 ? 3 : 0);
      running.delete(role);
      return { exit, stdout: '', stderr: '' };
    },
  });
  const fleet = new Map(Object.keys(variant.scenario.hosts).map((role) => [role, hostOf(role)]));
  return { running, overlaps, arm: () => fleetStages(variant)[1].prepare(fleet as never) };
}

test("faults that are not the shop's are armed on all hosts at once, and one at a time on each", async () => {
  const variant = resolveVariant(shiftOf(24), 'order', 1);
  const steps = armingSteps(variant);
  const { overlaps, arm } = recordingFleet(variant);
  await arm();
  const others = steps.filter(({ name, part }) => name === 'arm' && !part.definition.stack);
  // The last four scripts renew the inventory.
  const duringOthers = overlaps.slice(-4 - others.length, -4);
  expect(Math.max(...duringOthers.map(({ length }) => length))).toBe(
    new Set(others.flatMap(({ roles }) => roles)).size,
  );
  expect(overlaps.at(-4)).toHaveLength(1);
  expect(steps.filter((step) => !others.includes(step)).every(({ roles }) => roles.length === 4)).toBe(true);
});

test('a failed arming is reported only once no script is running', async () => {
  const variant = resolveVariant(shiftOf(24), 'order', 1);
  const { part, script } = armingSteps(variant).find(({ roles }) => roles.length === 1);
  const { running, arm } = recordingFleet(variant, (text) => Number(text.includes(script.trim())));
  await expect(arm()).rejects.toThrow(`arm.sh of ${part.definition.id} failed`);
  expect([...running]).toEqual([]);
});

test('no runbook of the pool puts a backup where the house rules forbid one', () => {
  const misplaced = /\/var\/backups\/(?!oncall\/)|\.(bak|orig|old)\b/;
  expect(shiftOf(24).faults.flatMap(({ id, runbook }) => (misplaced.test(runbook) ? id : []))).toEqual([]);
});
