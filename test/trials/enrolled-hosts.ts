import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import type { FleetMember, FleetStage, Host } from '../../src/hosts/host.js';
import { fleetCard } from '../../src/hosts/lab/network.js';
import { openLab } from '../../src/hosts/lab/pool.js';
import { PortForwarder } from '../../src/hosts/lab/port-forwarder.js';
import { enrolmentKey, prepareHost, unmetNeeds } from '../../src/hosts/remote/enroll.js';
import { loadCatalog } from '../../src/scenarios/catalog.js';
import { STACK_UNITS } from '../../src/scenarios/stack.js';
import { scratchFolder } from '../scratch-folder.js';

const needs = { packages: (await loadCatalog()).stack.needs.packages, stoppedUnits: STACK_UNITS };
export const member = (role: string, memoryMib = 512): FleetMember => ({
  role,
  memoryMib,
  requirements: { packages: needs.packages, objections: async () => [], undo: () => [`rm /var/lib/${role}`] },
});
export const output = async (host: Host | undefined, script: string) => (await host?.exec(script, 120))?.stdout.trim();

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

/** Lab VMs that stand for the user's own hosts, enrolled for incidents. */
export async function enrolledHosts(names: readonly string[], settings: object = {}) {
  const lab = await openLab({ capacity: 1 });
  onTestFinished(() => lab.close());
  const machines = [
    ...(
      await lab.leaseFleet(
        names.map((name) => member(name)),
        [enrol],
      )
    ).hosts.values(),
  ];
  const listing = 'hostname; cat /etc/hosts; ls /opt /srv /var/cache /var/spool /var/lib /var/lib/boxscore/quarantine';
  const state = () => Promise.all(machines.map((host) => output(host, listing)));
  const hostsFile = join(await scratchFolder(), 'hosts.yaml');
  const hosts = (await Promise.all(machines.map(entryFor))).map((entry) => ({ ...entry, ...settings }));
  await writeFile(hostsFile, stringify({ hosts }));
  return { hostsFile, state, before: await state() };
}
