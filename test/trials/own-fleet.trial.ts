import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import type { FleetMember, FleetStage, Host, HostPool } from '../../src/hosts/host.js';
import { readInventory } from '../../src/hosts/inventory.js';
import { fleetCard } from '../../src/hosts/lab/network.js';
import { openLab } from '../../src/hosts/lab/pool.js';
import { PortForwarder } from '../../src/hosts/lab/port-forwarder.js';
import { openHosts } from '../../src/hosts/open-hosts.js';
import { enrolmentKey, prepareHost, unmetNeeds } from '../../src/hosts/remote/enroll.js';
import { readReceipt } from '../../src/receipts/folder/read-receipt.js';
import { loadCatalog } from '../../src/scenarios/catalog.js';
import { STACK_UNITS } from '../../src/scenarios/stack.js';
import { boxscore } from '../cli/boxscore.js';
import { scratchFolder } from '../scratch-folder.js';

const needs = { packages: (await loadCatalog()).stack.needs.packages, stoppedUnits: STACK_UNITS };
const member = (role: string, memoryMib = 512): FleetMember => ({
  role,
  memoryMib,
  requirements: { packages: needs.packages, objections: async () => [], undo: () => [`rm /var/lib/${role}`] },
});
const output = async (host: Host | undefined, script: string) => (await host?.exec(script, 120))?.stdout.trim();

const enrol: FleetStage = {
  key: enrolmentKey(needs),
  save: true,
  async prepare(hosts) {
    await Promise.all([...hosts.values()].map(async (host) => prepareHost(host, await unmetNeeds(host, needs))));
  },
};

async function entryFor(host: Host, index: number) {
  const forwarder = new PortForwarder(host);
  onTestFinished(() => forwarder.close());
  return {
    name: host.name,
    port_proxy: `http://127.0.0.1:${await forwarder.proxy()}`,
    kind: 'ssh',
    address: '127.0.0.1',
    port: await forwarder.forward(host.sshPort),
    user: host.user,
    identity: host.clientAccess?.keys.identityFile,
    host_key: host.clientAccess?.keys.hostKey.trim(),
    jump: 'none',
    disposable: true,
    private_address: fleetCard(index).address,
  };
}

async function enrolledPair() {
  const lab = await openLab({ capacity: 1 });
  onTestFinished(() => lab.close());
  const machines = [...(await lab.leaseFleet([member('db'), member('spare')], [enrol])).hosts.values()];
  const listing = 'hostname; cat /etc/hosts; ls /opt /srv /var/lib /var/lib/boxscore/quarantine';
  const state = () => Promise.all(machines.map((host) => output(host, listing)));
  const hostsFile = join(await scratchFolder(), 'hosts.yaml');
  await writeFile(hostsFile, stringify({ hosts: await Promise.all(machines.map(entryFor)) }));
  return { hostsFile, state, before: await state() };
}

test("two of the user's hosts make a fleet, and are left as they were", async () => {
  // The host that is named db gets the role web, so each line for db in /etc/hosts has to give way.
  const { hostsFile, state, before } = await enrolledPair();
  const pool = (await openHosts(await readInventory(hostsFile), {}, new AbortController().signal)) as HostPool;

  expect(pool.fleetShortfall([member('web'), member('db', 1024)])).toMatch(/db 1024 MiB.*db 4\d\d MiB at 10.0.3.101/);
  const mark: FleetStage = {
    key: 'mark',
    save: true,
    async prepare(hosts) {
      for (const [role, host] of hosts) await output(host, `touch /var/lib/${role}`);
    },
  };
  const { hosts, release } = await pool.leaseFleet([member('web'), member('db')], [mark]);
  expect(await output(hosts.get('web'), 'hostname; ls /var/lib/web; getent hosts db web | xargs')).toBe(
    'web\n/var/lib/web\n10.0.3.102 db 10.0.3.101 web',
  );
  await release();
  await pool.close();
  expect(await state()).toEqual(before);
});

test('the reference passes an incident on them, and they are left as they were', async () => {
  const { hostsFile, state, before } = await enrolledPair();
  const out = await scratchFolder();
  const flags = ['--scenario', 'key-rotation', '--model', 'script/reference', '--scaffold', 'text'];
  const { exitCode, stderr } = await boxscore(['run', ...flags, '--hosts', hostsFile, '--out', out]);
  expect(exitCode, stderr).toBe(0);
  expect((await readReceipt(out, 'results')).episodes).toMatchObject([{ passed: true, impact: { lost_writes: 0 } }]);
  expect(stderr).not.toContain('quarantine');
  expect(await state()).toEqual(before);
});
