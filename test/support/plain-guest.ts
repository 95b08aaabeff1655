import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { openAccess } from '../../src/hosts/access/access.js';
import { readInventory } from '../../src/hosts/inventory.js';
import { chooseAccelerator } from '../../src/hosts/lab/accelerator.js';
import { Cache } from '../../src/hosts/lab/cache.js';
import { ensureImage } from '../../src/hosts/lab/image.js';
import { CONTROLLER_ADDRESS, GUEST_ADDRESS, GUEST_MACS } from '../../src/hosts/lab/network.js';
import { drive, QEMU } from '../../src/hosts/lab/qemu-arguments.js';
import { serveNetwork } from '../../src/hosts/lab/services/ethernet.js';
import { AdminChannel } from '../../src/hosts/remote/admin-channel.js';
import { unpackDebian } from './debian-programs.js';
import { serveSshd, sshdFixture } from './sshd.js';

/** What the lab's image has and a plain server has not, so that enrolment must bring what it needs. */
const STRIP = 'apt-get purge -qq --yes qemu-guest-agent ufw nftables mdadm unattended-upgrades';
/** `unattended_upgrades_disabled` renames these drop-ins, which only the lab has. After enrolment, that is a change under /usr. */
const RENAME_SCHEDULES =
  'for folder in /usr/lib/systemd/system/apt-daily{,-upgrade}.timer.d; do mv "$folder"/{schedule,lab}.conf; done';

/**
 * A Debian guest that is booted cold, with no agent, monitor or snapshot. Its one cable ends in a network namespace
 * where only a real sshd listens, so the sole way to it is through that jump host. The hosts file names it by an alias.
 */
export async function startPlainGuest(folder: string, suite: string) {
  const cache = new Cache();
  const leave = await cache.use();
  const image = await ensureImage(cache, suite, undefined, console.error);
  const disk = join(folder, 'root.qcow2');
  await execa('qemu-img', ['create', '-f', 'qcow2', '-F', 'raw', '-b', cache.path(image.name, 'root.img'), disk]);
  const iproute = await unpackDebian('iproute2');
  const cable = `ip tuntap add cable mode tap && ip address add ${CONTROLLER_ADDRESS}/24 dev cable && ip link set cable up`;
  const accelerator = await chooseAccelerator(cache, image.name);
  const qemu = spawn(
    'unshare',
    [
      ...['--map-root-user', '--net', 'sh', '-c', `${cable} && echo && exec "$@"`, 'sh'],
      ...['setpriv', '--pdeathsig', 'KILL', QEMU, '-nodefaults', '-display', 'none', '-cpu', 'qemu64', '-m', '512'],
      ...['-accel', accelerator === 'kvm' ? 'kvm' : 'tcg,tb-size=128', '-device', 'virtio-rng-pci'],
      ...['-serial', `file:${join(folder, 'console.log')}`, ...drive('vda', `file=${disk},format=qcow2`)],
      ...['-netdev', 'tap,id=inbound,ifname=cable,script=no,downscript=no', '-netdev', 'socket,id=services,fd=3'],
      ...Object.entries(GUEST_MACS).flatMap(([id, mac]) => [
        '-device',
        `virtio-net-pci,netdev=${id},mac=${mac},romfile=`,
      ]),
    ],
    {
      env: { ...iproute.env, PATH: `${iproute.root}/bin:${iproute.root}/usr/bin:${process.env.PATH}` },
      stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
    },
  );
  serveNetwork((qemu.stdio[3] as Duplex).on('error', () => {}));
  await once(qemu.stdout, 'readable');

  const fixture = await sshdFixture(join(folder, 'jump'));
  const jump = await serveSshd(fixture, ['nsenter', '-t', String(qemu.pid), '-U', '-n', '--preserve-credentials']);
  const [config, knownHosts, hostsFile] = ['ssh_config', 'known_hosts', 'hosts.yaml'].map((name) => join(folder, name));
  await writeFile(knownHosts, `[127.0.0.1]:${jump.port} ${fixture.hostKey}\n${GUEST_ADDRESS} ${image.hostKey}\n`);
  await writeFile(
    config,
    `UserKnownHostsFile ${knownHosts}
Host spare
  HostName ${GUEST_ADDRESS}
  User admin
  IdentityFile ${cache.path(image.name, 'login_key')}
  ProxyJump bastion
Host bastion
  HostName 127.0.0.1
  Port ${jump.port}
  User ${fixture.user}
  IdentityFile ${fixture.identity}
`,
  );
  const entry = {
    name: 'spare',
    kind: 'ssh',
    address: 'spare',
    ssh_config: config,
    disposable: true,
    reboot_seconds: 600,
  };
  await writeFile(hostsFile, stringify({ hosts: [entry] }));

  const link = new AdminChannel('spare', await openAccess((await readInventory(hostsFile)).hosts[0]));
  const stripped = await link.exec(`systemctl is-system-running --wait; ${RENAME_SCHEDULES} && ${STRIP}`, 900);
  if (stripped.exit !== 0) throw new Error(`The plain guest did not start: ${stripped.stderr}`);
  return {
    hostsFile,
    exec: (script: string) => link.exec(script, 600),
    async close() {
      link.close();
      qemu.kill('SIGKILL');
      await jump.close();
      await leave();
    },
  };
}
