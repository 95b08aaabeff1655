// Usage: npm run bench -- [--json] [NAME...]. docs/reference/measurements.md has the method.
import { availableParallelism, cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { qemuVersion } from '../src/hosts/lab/accelerator.js';
import { buildLab } from '../src/hosts/lab/build.js';
import { peerOverOurs } from './peers/peer-over-ours.js';
import { armingOverLevel } from './ratios/arming-over-level.js';
import { coldOverRestore } from './ratios/cold-over-restore.js';
import { defaultsOverOneACore } from './ratios/defaults-over-one-a-core.js';
import { episodeOverFloor } from './ratios/episode-over-floor.js';
import { releaseOverOurStart } from './ratios/first-start.js';
import { fleetBootOverRestore, fleetGigabytes } from './ratios/fleet.js';
import { releaseOverOurGuest } from './ratios/guest-memory.js';
import { releaseOverOurReopening } from './ratios/reopen.js';
import { twoOverOne } from './ratios/two-over-one.js';

interface Ratio {
  measure(report: (line: string) => void): Promise<number>;
  bound: 'at most' | 'at least';
  target: number;
}

const RATIOS: Record<string, Ratio> = {
  episode_over_floor: { measure: episodeOverFloor, bound: 'at most', target: 1.05 },
  cold_over_restore: { measure: coldOverRestore, bound: 'at least', target: 25 },
  peer_over_ours: { measure: peerOverOurs, bound: 'at least', target: 1.5 },
  arming_over_level: { measure: armingOverLevel, bound: 'at most', target: 1 },
  two_over_one: { measure: twoOverOne, bound: 'at least', target: 1.7 },
  defaults_over_one_a_core: { measure: defaultsOverOneACore, bound: 'at least', target: 2.5 },
  release_over_our_guest: { measure: releaseOverOurGuest, bound: 'at least', target: 2 },
  release_over_our_start: { measure: releaseOverOurStart, bound: 'at least', target: 1.6 },
  release_over_our_reopening: { measure: releaseOverOurReopening, bound: 'at least', target: 10 },
  fleet_boot_over_restore: { measure: fleetBootOverRestore, bound: 'at least', target: 10 },
  fleet_gigabytes: { measure: fleetGigabytes, bound: 'at most', target: 2.5 },
};

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
const unknown = positionals.find((name) => !Object.hasOwn(RATIOS, name));
if (unknown !== undefined) {
  console.error(`There is no ratio ${unknown}. Choose from ${Object.keys(RATIOS).join(', ')}.`);
  process.exit(2);
}

await buildLab({ log: console.error });
const [qemu] = (await qemuVersion()).split('\n');
console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0]}; Node ${process.version}; ${qemu}`,
);

const measured: Record<string, number> = {};
for (const [name, { measure, bound, target }] of Object.entries(RATIOS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  console.log(`\n${name}`);
  const ratio = await measure((line) => console.log(`  ${line}`));
  const isMet = bound === 'at most' ? ratio <= target : ratio >= target;
  console.log(`  ${ratio.toFixed(3)}, against ${bound} ${target}: ${isMet ? 'met' : 'missed'}`);
  measured[name] = Number(ratio.toFixed(3));
}
if (values.json) console.log(JSON.stringify(measured));
