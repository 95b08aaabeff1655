import { expect, test, vi } from 'vitest';
import { openHosts } from '../../src/hosts/open-hosts.js';
import { playTry } from '../../src/ladder/run/play-try.js';
import { runLadder } from '../../src/ladder/run-ladder.js';
import { evidenceSchema } from '../../src/receipts/formats/evidence.js';
import { folderContents } from '../../src/results/archive/folder-contents.js';
import { readFrozenScenario } from '../../src/results/verify/frozen-scenario.js';
import { hasLogic } from '../../src/results/verify/stored-checks.js';
import { storedShift } from '../../src/results/verify/stored-shift.js';
import { loadCatalog, selectScenarios } from '../../src/scenarios/catalog.js';
import { drawShift } from '../../src/scenarios/shift/shift.js';
import { resolveVariant } from '../../src/scenarios/variant.js';
import { sampleRow } from '../sample-run.js';
import { scratchFolder } from '../scratch-folder.js';

vi.mock('../../src/hosts/open-hosts.js');
vi.mock('../../src/ladder/run/play-try.js');

const levelOf = ({ scenario }) => Number(scenario.replace('shift-', ''));

test('a search climbs level by level, waits for an error, and can be drawn again from its copy', async () => {
  const played: number[] = [];
  let crashes = 1;
  vi.mocked(openHosts).mockResolvedValue({
    identity: 'lab',
    capacity: 2,
    fleetShortfall: () => undefined,
    close: async () => {},
  });
  vi.mocked(playTry).mockImplementation(async (_inputs, _pool, key) => {
    played.push(levelOf(key));
    if (levelOf(key) === 2 && crashes-- > 0) return sampleRow(key, { status: 'error', passed: null, score: null });
    return sampleRow(key, { passed: levelOf(key) < 8 || key.attempt === 1 });
  });
  const scenarios = ['shift-16', 'shift-8', 'shift-2', 'shift-1'];
  const ladder = { find_level: true, scenarios, scaffolds: ['text'], tries: 1 };
  const out = await scratchFolder();
  expect((await runLadder(ladder, { out })).complete).toBe(false);
  expect(played.splice(0)).toEqual([1, 1, 1, 2, 2, 2]);
  const events = [];
  const { complete, results, run } = await runLadder(ladder, { out, onEvent: (event) => events.push(event) });
  expect(events.filter(({ kind }) => ['begun', 'ruled_out'].includes(kind))).toMatchObject([
    { planned: 12, pending: 7 },
    { episodes: 3 },
  ]);
  expect([complete, results.episodes.length, played]).toEqual([true, 9, [2, 8, 8, 8]]);

  const frozen = await readFrozenScenario(await folderContents(out), run, run.plan.scenarios[0]);
  expect(hasLogic(frozen)).toBe(false);
  const shift = drawShift(selectScenarios(await loadCatalog(), ['shift-16'])[0], run.plan.seed, 2, 1);
  const alerts = evidenceSchema.shape.alerts.parse(resolveVariant(shift, run.plan.seed, 2).alerts);
  const evidence = { scenario: 'shift-16', alerts, proof: { idle: {}, rejected: ['the first'] } };
  const placed = ({ faults }) => faults.map(({ id, alert, arrives }) => [id, alert.silent, arrives]);
  for (const seed of [run.plan.seed, undefined])
    expect(placed(storedShift('file', evidence, frozen, seed, 2))).toEqual(placed(shift));
  expect(() => storedShift('file', { ...evidence, alerts: alerts.slice(1) }, frozen, undefined, 2)).toThrow(
    'has 15 faults',
  );
  expect(() => storedShift('file', { ...evidence, proof: undefined }, frozen, undefined, 2)).toThrow('lacks the proof');
});
