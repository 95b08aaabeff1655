import { expect, test } from 'vitest';
import type { FleetStage, HostPool } from '../../src/hosts/host.js';
import { readInventory } from '../../src/hosts/inventory.js';
import { openHosts } from '../../src/hosts/open-hosts.js';
import { enrolledHosts, member, output } from './enrolled-hosts.js';

test("two of the user's hosts make a fleet, and are left as they were", async () => {
  // The host that is named db gets the role web, so each line for db in /etc/hosts has to give way.
  const { hostsFile, state, before } = await enrolledHosts(['db', 'spare']);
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
