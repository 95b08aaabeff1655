import { UsageError } from '../../core/usage-error.js';
import { pinHostKey } from '../access/pin-host-key.js';
import type { HostInventory, SshEntry } from '../inventory.js';
import { cleanHost, differencesFrom, storedUndo } from './clean.js';
import { type ConnectedHost, type ConnectHostOptions, connectHost, requireMark } from './connect-host.js';
import { enrolmentSteps, type HostNeeds, prepareHost, takeBaseline, unmetNeeds } from './enroll.js';
import { HostLock, isLocked } from './host-lock.js';

export interface Enrolment extends Pick<ConnectHostOptions, 'trustNewKey'> {
  needs: HostNeeds;
  /** Called with the planned steps before anything is changed. False stops the enrolment. */
  confirm(plan: { target: string; steps: string[] }): Promise<boolean>;
}

/** Pins the host's key, prepares the host, takes its baseline and marks it. */
export async function enroll(inventory: HostInventory, name: string, enrolment: Enrolment): Promise<void> {
  await withHost(inventory, name, enrolment, async (connected) => {
    const { entry, admin, status } = connected;
    const needs = await unmetNeeds(admin, enrolment.needs);
    const pin = entry.host_key === undefined ? [`pin its host key in ${inventory.path}`] : [];
    const target = `${name} (${admin.user}@${admin.access.address}, ${status.system})`;
    if (!(await enrolment.confirm({ target, steps: [...pin, ...enrolmentSteps(needs)] }))) {
      throw new UsageError(`${name} was not enrolled, and nothing was changed.`);
    }
    if (pin.length > 0) await pinHostKey(inventory.path, name, admin.access.hostKey);
    if (status.mark === 'ours') await withLock(connected, () => prepareHost(admin, needs));
    else await prepareHost(admin, needs);
  });
}

/** Ends a quarantine by making the host's current state its baseline. It gives the differences that it accepted. */
export function release(inventory: HostInventory, name: string): Promise<string[]> {
  return withHost(inventory, name, {}, async (connected) => {
    const { entry, admin, status } = connected;
    requireMark(entry, status);
    return withLock(connected, async () => {
      const accepted = await differencesFrom(connected, status).catch(() => [
        '~ the baseline itself, which was unusable',
      ]);
      await takeBaseline(admin, status.identity);
      return accepted;
    });
  });
}

async function withHost<Result>(
  inventory: HostInventory,
  name: string,
  options: ConnectHostOptions,
  use: (connected: ConnectedHost) => Promise<Result>,
): Promise<Result> {
  const connected = await connectHost(sshEntry(inventory, name), options).catch((error: Error) => {
    throw new UsageError(error.message);
  });
  try {
    if (isLocked(connected.status)) throw inUse(connected);
    return await use(connected);
  } finally {
    connected.admin.close();
  }
}

/** Faults that a killed controller left must not become part of a baseline, so they are cleaned first. */
async function withLock<Result>(connected: ConnectedHost, work: () => Promise<Result>): Promise<Result> {
  const { admin, status } = connected;
  const lock = new HostLock(admin);
  const found = await lock.acquire(status);
  try {
    if (found === 'busy') throw inUse(connected);
    if (found === 'armed' && (await cleanHost(connected, lock, status, await storedUndo(connected, status))) === null)
      throw inUse(connected);
    const result = await work();
    await lock.release();
    return result;
  } catch (error) {
    if (found === 'free') await lock.release();
    throw error;
  } finally {
    lock.abandon();
  }
}

function inUse({ entry, status }: ConnectedHost): UsageError {
  return new UsageError(
    `${entry.name} is in use by ${status.holder?.name ?? 'another controller'}. Try again when that has ended.`,
  );
}

function sshEntry({ path, hosts }: HostInventory, name: string): SshEntry {
  const entry = hosts.find((each) => each.name === name);
  if (entry?.kind === 'ssh') return entry;
  throw new UsageError(
    entry
      ? `${name} is the lab, whose VMs are always clean and need no enrolment.`
      : `${path} has no host "${name}". It has ${hosts.map((each) => each.name).join(', ')}.`,
  );
}
