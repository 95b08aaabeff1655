import { median } from 'simple-statistics';
import { total } from '../../src/core/util/lists.js';
import { acquireLab } from '../../src/hosts/lab/build.js';
import { endGuests, type Guest, type Lab, type Snapshot } from '../../src/hosts/lab/lab.js';
import { guestsMb } from './guest-memory.js';
import { secondsSince, shown } from './timing.js';

const GUESTS = 3;
const RESTORES = 5;
const PACKAGES = ['nginx-light', 'postgresql', 'pgbouncer', 'redis-server', 'python3-psycopg2'];
const READY = 'systemctl is-system-running --wait';
const WORK = `set -e; cd /; runuser -u postgres -- bash -ec 'pgbench -qi -s 2; pgbench -t 200'
  redis-benchmark -n 2000 -t set; curl -f localhost; python3 -c 'import psycopg2'`;

/** Both end when every host's services are up, and it has said so over SSH. */
export function fleetBootOverRestore(report: (line: string) => void): Promise<number> {
  return withSavedFleet(async (lab, snapshots) => {
    const time = async (start: () => Promise<Guest[]>): Promise<number> => {
      const began = performance.now();
      const guests = await start();
      const seconds = await runOnAll(guests, READY).then(() => secondsSince(began));
      await endGuests(guests);
      return seconds;
    };
    const restores: number[] = [];
    while (restores.length < RESTORES) restores.push(await time(() => lab.restoreTogether(snapshots)));
    const boot = await time(() => Promise.all(snapshots.map(({ folder }) => lab.boot(folder, 'discard'))));
    report(`A restore: ${shown(restores)}`);
    report(`A boot: ${shown([boot])}`);
    return boot / median(restores);
  });
}

export function fleetGigabytes(report: (line: string) => void): Promise<number> {
  return withSavedFleet(async (lab, snapshots) => {
    const guests = await lab.restoreTogether(snapshots);
    report(`Just restored: ${total(guestsMb()).toFixed(0)} MB`);
    await runOnAll(guests, WORK);
    const gigabytes = total(guestsMb()) / 1000;
    await endGuests(guests);
    return gigabytes;
  });
}

async function withSavedFleet(use: (lab: Lab, snapshots: Snapshot[]) => Promise<number>): Promise<number> {
  const { lab, base, leave } = await acquireLab({});
  try {
    const { signal } = new AbortController();
    const installed = await lab.withPackages(base, PACKAGES, signal);
    const save = (guests: readonly Guest[]): Promise<void> => runOnAll(guests, `${READY}; sync`);
    return await use(lab, await lab.preparedTogether(Array(GUESTS).fill(installed), 'bench: fleet', save, signal));
  } finally {
    await leave();
  }
}

async function runOnAll(guests: readonly Guest[], script: string): Promise<void> {
  for (const { exit, stdout, stderr } of await Promise.all(guests.map(({ host }) => host.exec(script, 600)))) {
    if (exit !== 0) throw new Error(`${script} failed: ${stdout}${stderr}`);
  }
}
