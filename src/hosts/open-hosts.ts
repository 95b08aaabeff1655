import { UsageError } from '../protocol/usage-error.js';
import type { Host, HostPool } from './host.js';
import type { Inventory, SshEntry } from './inventory.js';
import { type LabOptions, openLabUnlessStopped } from './lab/pool.js';
import { type Member, MemberPool } from './member-pool.js';
import { type Reached, reachHost, requireMark } from './remote/reach.js';
import { labelsOf } from './remote/remote-host.js';
import { quarantineNotice, RemoteMember } from './remote/remote-member.js';

export interface HostOptions extends LabOptions {
  /** Rejects with a `UsageError` for a host that the run cannot use. */
  vet?: (host: Pick<Host, 'name' | 'labels'>) => Promise<void>;
}

/**
 * Opens the hosts of an inventory, or the lab if there is none. One refused host refuses them all, before any is
 * touched; one that is down or quarantined is left out. It gives null when stopped.
 */
export async function openHosts(
  inventory: Inventory | undefined,
  { vet, ...options }: HostOptions,
  signal: AbortSignal,
): Promise<HostPool | null> {
  const { log = (): void => {} } = options;
  const entries = inventory?.hosts.filter((entry) => entry.kind === 'ssh') ?? [];
  const hasLab = inventory?.hosts.some(({ kind }) => kind === 'lab') ?? true;
  if (hasLab) await vet?.({ name: 'lab', labels: { name: 'lab' } });
  if (entries.length === 0) return openLabUnlessStopped(options, signal);

  const reached: Reached[] = [];
  try {
    const outcomes = await Promise.allSettled(entries.map((entry) => admit(entry, log, signal)));
    for (const outcome of outcomes) if (outcome.status === 'fulfilled') reached.push(outcome.value);
    const failures: Error[] = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? outcome.reason : []));
    if (failures.some((error) => error instanceof UsageError) || (reached.length === 0 && !hasLab)) {
      throw new UsageError(failures.map(({ message }) => message).join('\n'));
    }
    for (const host of reached) await vet?.({ name: host.entry.name, labels: labelsOf(host) });
    for (const line of failures.flatMap(({ message }) => message.split('\n'))) log(line);
    const lab = hasLab ? await openLabUnlessStopped(options, signal) : null;
    const members = [...reached.map((host) => new RemoteMember(host, log)), ...(lab ? labMembers(lab) : [])];
    const identity = [
      ...reached.map(({ entry, survey }) => `${entry.name} (${survey.system})`),
      ...(lab ? [lab.identity] : []),
    ];
    return new MemberPool(members, identity.join(', '), Math.min(members.length, options.capacity ?? Infinity), log);
  } catch (error) {
    for (const { link } of reached) link.close();
    if (signal.aborted) return null;
    throw error;
  }
}

async function admit(entry: SshEntry, log: (text: string) => void, signal: AbortSignal): Promise<Reached> {
  const reached = await reachHost(entry, { awaitRescue: log, signal });
  try {
    requireMark(entry, reached.survey);
    if (reached.survey.quarantine !== '') throw new Error(quarantineNotice(entry.name, reached.survey.quarantine));
    return reached;
  } catch (error) {
    reached.link.close();
    throw error;
  }
}

function labMembers(lab: HostPool): Member[] {
  return Array.from({ length: lab.capacity }, (_, index) => ({
    name: 'lab',
    offer: async (key, prepare, signal, terms) => ({
      kind: 'leased',
      lease: await lab.lease(key, prepare, signal, terms),
      tidy: async () => {},
    }),
    close: async () => (index === 0 ? lab.close() : undefined),
  }));
}
