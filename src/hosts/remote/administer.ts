import { UsageError } from '../../protocol/usage-error.js';
import { type Inventory, pinHostKey, type SshEntry } from '../inventory.js';
import { cleanHost, differencesFrom, storedUndo } from './clean.js';
import { enrolmentSteps, packagesToInstall, prepareHost, takeBaseline } from './enroll.js';
import { Hold, isHeld } from './hold.js';
import { type Reached, type ReachOptions, reachHost, requireMark } from './reach.js';

export interface Enrolment extends Pick<ReachOptions, 'trustNewKey'> {
  /** The packages that faults need. */
  packages: readonly string[];
  /** Is told what will be done, before any of it is. False stops the enrolment. */
  confirm(plan: { target: string; steps: string[] }): Promise<boolean>;
}

/** Pins the host's key, prepares the host, takes its baseline and marks it. */
export async function enroll(inventory: Inventory, name: string, enrolment: Enrolment): Promise<void> {
  await withHost(inventory, name, enrolment, async (reached) => {
    const { entry, link, survey } = reached;
    const packages = await packagesToInstall(link, enrolment.packages);
    const pin = entry.host_key === undefined ? [`pin its host key in ${inventory.path}`] : [];
    const target = `${name} (${link.user}@${link.access.address}, ${survey.system})`;
    if (!(await enrolment.confirm({ target, steps: [...pin, ...enrolmentSteps(packages)] }))) {
      throw new UsageError(`${name} was not enrolled, and nothing was changed.`);
    }
    if (pin.length > 0) await pinHostKey(inventory.path, name, link.access.hostKey);
    if (survey.mark === 'ours') await whileHeld(reached, () => prepareHost(link, packages));
    else await prepareHost(link, packages);
  });
}

/** Ends a quarantine by taking the host as it now is for its baseline. It gives the differences that it accepted. */
export function release(inventory: Inventory, name: string): Promise<string[]> {
  return withHost(inventory, name, {}, async (reached) => {
    const { entry, link, survey } = reached;
    requireMark(entry, survey);
    return whileHeld(reached, async () => {
      const accepted = await differencesFrom(reached, survey).catch(() => [
        '~ the baseline itself, which was unusable',
      ]);
      await takeBaseline(link, survey.identity);
      return accepted;
    });
  });
}

async function withHost<Result>(
  inventory: Inventory,
  name: string,
  options: ReachOptions,
  use: (reached: Reached) => Promise<Result>,
): Promise<Result> {
  const reached = await reachHost(sshEntry(inventory, name), options).catch((error: Error) => {
    throw new UsageError(error.message);
  });
  try {
    if (isHeld(reached.survey)) throw inUse(reached);
    return await use(reached);
  } finally {
    reached.link.close();
  }
}

/** Faults that a killed controller left must not become part of a baseline, so they are cleaned first. */
async function whileHeld<Result>(reached: Reached, work: () => Promise<Result>): Promise<Result> {
  const { link, survey } = reached;
  const hold = new Hold(link);
  const found = await hold.acquire(survey);
  try {
    if (found === 'busy') throw inUse(reached);
    if (found === 'armed' && (await cleanHost(reached, hold, survey, await storedUndo(reached, survey))) === null)
      throw inUse(reached);
    const result = await work();
    await hold.letGo();
    return result;
  } catch (error) {
    if (found === 'free') await hold.letGo();
    throw error;
  } finally {
    hold.abandon();
  }
}

function inUse({ entry, survey }: Reached): UsageError {
  return new UsageError(
    `${entry.name} is in use by ${survey.holder?.name ?? 'another controller'}. Try again when that has ended.`,
  );
}

function sshEntry({ path, hosts }: Inventory, name: string): SshEntry {
  const entry = hosts.find((each) => each.name === name);
  if (entry?.kind === 'ssh') return entry;
  throw new UsageError(
    entry
      ? `${name} is the lab, whose VMs are always clean and need no enrolment.`
      : `${path} has no host "${name}". It has ${hosts.map((each) => each.name).join(', ')}.`,
  );
}
