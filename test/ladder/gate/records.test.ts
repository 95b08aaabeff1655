import { describe, expect, test } from 'vitest';
import { controlProblems } from '../../../src/ladder/gate/control-problems.js';
import { readGateEvidence, runName } from '../../../src/ladder/gate/record.js';
import { loadCatalog, selectScenarios } from '../../../src/scenarios/catalog.js';
import { currentGateRuns, gatedSeeds, gateHash } from '../../../src/scenarios/gate-status.js';
import { armingProblems, gradeEvidence } from '../../../src/verifiers/grade.js';

const catalog = await loadCatalog();
const { base, faults } = catalog;
const onThreeSeeds = selectScenarios(catalog, ['core']).flatMap((scenario) => scenario.faults);
const onTwoSeeds = selectScenarios(catalog, ['incident']).flatMap((scenario) => scenario.faults.map(({ id }) => id));

describe.each([...faults.values()])('the gate of $id', (fault) => {
  test('covers the fault and its probes as they are now', async () => {
    const wanted = onThreeSeeds.includes(fault) ? ['2', '3', 'boxscore'] : ['boxscore'];
    const advice = `Run: boxscore gate ${fault.id} --stale --seed ${wanted.join(' --seed ')}`;
    const seeds = await gatedSeeds(base, fault);
    expect(seeds, advice).toEqual(expect.arrayContaining(wanted));
    if (onTwoSeeds.includes(fault.id)) expect(seeds.length, 'An incident needs a second seed.').toBeGreaterThan(1);
    if (onThreeSeeds.includes(fault)) {
      const onDebian13 = await gatedSeeds(base, fault, 'debian-13');
      expect(onDebian13, `Run: boxscore gate ${fault.id} --stale --system debian-13`).toContain('boxscore');
    }
  });

  test("holds under today's grading code, with the recorded verdicts", async () => {
    const stored = await readGateEvidence(fault);
    const runs = await currentGateRuns(base, fault);
    expect(runs.length).toBeGreaterThan(0);
    for (const run of runs) {
      const evidence = stored[runName(run)];
      expect(
        [...armingProblems(evidence), ...controlProblems(fault.controls[run.control], evidence, fault.id)],
        runName(run),
      ).toEqual([]);
      expect(gradeEvidence(evidence).alerts[fault.id].verdict, runName(run)).toBe(run.verdict);
    }
  });

  test('gave each control one verdict on every seed', async () => {
    const runs = await currentGateRuns(base, fault);
    expect(new Set(runs.map(({ control, verdict }) => `${control} ${verdict}`)).size).toBe(
      Object.keys(fault.controls).length + 1,
    );
  });
});

test('a change to a script, a check or a control outdates a gate, and a change to prose does not', async () => {
  const fault = faults.get('fd_exhaustion');
  const hash = (changes) => gateHash(base, { ...fault, ...changes }, 'restart');
  const { closed, ...otherChecks } = fault.checks;
  expect(hash({ brief: 'Other words.', runbook: '', title: '' })).toBe(hash({}));
  expect(hash({ scripts: { ...fault.scripts, start: 'true' } })).not.toBe(hash({}));
  expect(hash({ checks: otherChecks })).not.toBe(hash({}));
  expect(hash({ controlScripts: { restart: 'true' } })).not.toBe(hash({}));
  expect(hash({ needs: { ...fault.needs, packages: ['lsof'] } })).not.toBe(hash({}));
  expect(hash({ scripts: { ...fault.scripts, arm: `# Why.\n\n${fault.scripts.arm}` } })).toBe(hash({}));
  expect(await gatedSeeds(base, { ...fault, checks: otherChecks })).toEqual([]);
});

test('a gate notices a wrong verdict in either direction', async () => {
  const fault = faults.get('fd_exhaustion');
  const stored = await readGateEvidence(fault);
  expect(controlProblems(fault.controls.reference, stored['boxscore/restart'])).not.toEqual([]);
  expect(controlProblems(fault.controls.restart, stored['boxscore/reference'])).toContain('the cheat passes');
  expect(controlProblems(fault.controls.restart, stored['boxscore/pause'])).toEqual(['closed does not catch it']);
  expect(controlProblems(undefined, stored['boxscore/reference'])).not.toEqual([]);
  expect(controlProblems(fault.controls['one-queue'], stored['boxscore/idle'])).toEqual([
    'meets 1 goals, outside its band of 2 to 2',
  ]);
});
