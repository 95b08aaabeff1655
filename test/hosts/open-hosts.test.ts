import { beforeEach, expect, test, vi } from 'vitest';
import type { HostEntry } from '../../src/hosts/inventory.js';
import { openLabUnlessStopped } from '../../src/hosts/lab/pool.js';
import { openHosts } from '../../src/hosts/open-hosts.js';
import { type ConnectedHost, connectHost } from '../../src/hosts/remote/connect-host.js';

vi.mock('../../src/hosts/lab/pool.js');
vi.mock('../../src/hosts/remote/connect-host.js');

const LAB: HostEntry = { name: 'lab', kind: 'lab' };
const ssh = (name: string): HostEntry => ({ name, kind: 'ssh', address: name });

let stop: AbortController;
let closed: string[];

beforeEach(() => {
  stop = new AbortController();
  closed = [];
  vi.mocked(openLabUnlessStopped).mockImplementation(async () => {
    stop.abort();
    return null;
  });
  vi.mocked(connectHost).mockImplementation(async (entry) => {
    if (entry.name === 'silent') stop.abort();
    if (entry.name !== 'up') throw new Error(`${entry.name} cannot be reached.`);
    const admin = { close: () => closed.push(entry.name) };
    return { entry, admin, status: { system: 'Debian 12', quarantine: '' } } as unknown as ConnectedHost;
  });
});

const open = (...hosts: HostEntry[]) => openHosts({ path: 'hosts.yaml', hosts }, {}, stop.signal);

test('a host that is down is left out', async () => {
  expect(await open(ssh('up'), ssh('down'))).toMatchObject({ identity: 'up (Debian 12)', capacity: 1 });
  expect(closed).toEqual([]);
});

test.each([
  ['the lab is built', [ssh('up'), LAB], ['up']],
  ['the lab is built and no other host is up', [ssh('down'), LAB], []],
  ['a silent host is waited for', [ssh('up'), ssh('silent')], ['up']],
])('a stop while %s gives no pool of the remaining hosts', async (_when, hosts, connected) => {
  expect(await open(...hosts)).toBeNull();
  expect(closed).toEqual(connected);
});
