import { total } from '../../src/core/util/lists.js';
import type { HostPool } from '../../src/hosts/host.js';
import { openLab } from '../../src/hosts/lab/pool.js';
import { loadCatalog, type Scenario, selectScenarios } from '../../src/scenarios/catalog.js';
import { fleetStages } from '../../src/scenarios/fleet-arming.js';
import { fleetMembers } from '../../src/scenarios/lease-requirements.js';
import { shiftId } from '../../src/scenarios/shift/levels.js';
import { drawShift } from '../../src/scenarios/shift/shift.js';
import { DEFAULT_SEED, resolveVariant } from '../../src/scenarios/variant.js';
import { secondsSince, shown } from './timing.js';

const [LOW, HIGH] = [4, 24];
/** One fault takes from 1 to 25 s, so each level needs many, and the same number. */
const FAULTS = 72;

/** The arming time for each fault at the high level, over that at the low. It counts the late faults too. */
export async function armingOverLevel(report: (line: string) => void): Promise<number> {
  const catalog = await loadCatalog();
  const pool = await openLab({ capacity: 1 });
  const [low, high]: [number[], number[]] = [[], []];
  const armUpTo = async (faults: number, level: number, samples: number[]): Promise<void> => {
    const [scenario] = selectScenarios(catalog, [shiftId(level)]);
    while (samples.length < faults / level) samples.push(await timeArming(pool, scenario, samples.length + 1));
  };
  try {
    // They take turns, so that a machine whose speed drifts slows both alike.
    for (let faults = HIGH; faults <= FAULTS; faults += HIGH) {
      await armUpTo(faults, LOW, low);
      await armUpTo(faults, HIGH, high);
    }
  } finally {
    await pool.close();
  }
  report(`Level ${LOW}: ${(total(low) / FAULTS).toFixed(2)} s a fault; a shift ${shown(low)}`);
  report(`Level ${HIGH}: ${(total(high) / FAULTS).toFixed(2)} s a fault; a shift ${shown(high)}`);
  return total(high) / total(low);
}

async function timeArming(pool: HostPool, scenario: Scenario, attempt: number): Promise<number> {
  const shift = drawShift(scenario, DEFAULT_SEED, attempt);
  const faults = shift.faults.map((fault) => ({ ...fault, arrives: undefined }));
  const variant = resolveVariant({ ...shift, faults }, DEFAULT_SEED, attempt);
  const stages = fleetStages(variant);
  const shared = stages.filter(({ save }) => save);
  const { hosts, release } = await pool.leaseFleet(fleetMembers(variant), shared);
  const start = performance.now();
  for (const { prepare } of stages.slice(shared.length)) await prepare(hosts);
  const seconds = secondsSince(start);
  await release();
  return seconds;
}
