import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { stringify } from 'yaml';
import { UsageError } from '../../core/usage-error.js';
import type { Host } from '../host.js';
import { enrolmentKey, type HostNeeds, prepareHost, unmetNeeds } from '../remote/enroll.js';
import { acquireLab, type BuildOptions } from './build.js';
import { PortForwarder } from './port-forwarder.js';

export interface RunningLab {
  /** Its admin channel does not depend on the guest's network. */
  host: Host;
  /** A command that logs in. */
  ssh: string[];
  /** By the guest's port, the one on loopback that leads to it. */
  forwards: Record<number, number>;
  /** Settles when the VM has ended. */
  ended: Promise<void>;
  close(): Promise<void>;
}

const HEADING = '# Written by boxscore lab up, and true while that runs.\n';
/** The web service, and the usual port of a monitor's agent. */
const FORWARDED = [80, 9100];
const REBOOT_SECONDS = 600;

/** Starts a lab VM as an enrolled SSH host, and writes a hosts file for it once it is ready. */
export async function startLabHost(
  hostsOut: string,
  needs: HostNeeds,
  options: BuildOptions = {},
  signal: AbortSignal = new AbortController().signal,
): Promise<RunningLab> {
  const earlier = existsSync(hostsOut) ? await readFile(hostsOut, 'utf8').catch(() => 'unreadable') : '';
  if (earlier !== '' && !earlier.startsWith(HEADING)) {
    throw new UsageError(`${hostsOut} exists, and lab up did not write it. Name another file.`);
  }
  const { lab, base, leave } = await acquireLab(options);
  const enrol = async (host: Host): Promise<void> => {
    options.log?.('Enrolling the lab VM. This happens once.');
    await prepareHost(host, await unmetNeeds(host, needs));
  };
  const closers: (() => unknown)[] = [leave];
  const close = async (): Promise<void> => {
    for (const each of closers.splice(0)) await each();
  };
  try {
    const parent = await lab.withPackages(base, needs.packages, signal, options.log);
    const { machine, host } = await lab.restore(await lab.prepared(parent, enrolmentKey(needs), enrol, signal), signal);
    const forwarder = new PortForwarder(host);
    closers.unshift(
      () => forwarder.close(),
      () => machine.kill(),
    );
    machine.on('down', () => void (machine.state !== 'running' && machine.kill()));
    const entry = {
      name: 'lab-up',
      kind: 'ssh',
      address: '127.0.0.1',
      port: await forwarder.forward(host.sshPort),
      user: host.user,
      identity: lab.image.loginKeyPath,
      host_key: lab.image.hostKey.trim(),
      jump: 'none',
      disposable: true,
      reboot_seconds: REBOOT_SECONDS,
      port_proxy: `http://127.0.0.1:${await forwarder.proxy()}`,
      monitor_id: 'lab-up',
    };
    const forwards = Object.fromEntries(
      await Promise.all(FORWARDED.map(async (port) => [port, await forwarder.forward(port)])),
    );
    await writeFileAtomic(hostsOut, HEADING + stringify({ hosts: [entry] }, { lineWidth: 0 })).catch((error: Error) => {
      throw new UsageError(`${hostsOut} cannot be written: ${error.message}`);
    });
    const ssh = ['ssh', '-i', entry.identity, '-p', String(entry.port), `${entry.user}@${entry.address}`];
    return { host, ssh, forwards, ended: machine.ended, close };
  } catch (error) {
    await close();
    throw error;
  }
}
