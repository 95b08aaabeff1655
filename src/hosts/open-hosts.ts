import type { Log } from '../core/log.js';
import { UsageError } from '../core/usage-error.js';
import type { Host, HostPool } from './host.js';
import { type HostInventory, type SshEntry, sshEntriesOf } from './inventory.js';
import { type HostProvider, InventoryPool } from './inventory-pool.js';
import { type LabOptions, openLabUnlessStopped } from './lab/pool.js';
import { type ConnectedHost, connectHost, requireMark } from './remote/connect-host.js';
import { labelsOf } from './remote/remote-host.js';
import { quarantineNotice, RemoteHostProvider } from './remote/remote-host-provider.js';

export interface HostOptions extends LabOptions {
  /** Rejects with a `UsageError` for a host that the run cannot use. */
  vet?: (host: Pick<Host, 'name' | 'labels'>) => Promise<void>;
}

/**
 * Opens the hosts of an inventory, or the lab if there is none. One refused host refuses them all, before any is
 * touched; one that is down or quarantined is left out. It gives null when stopped.
 */
export async function openHosts(
  inventory: HostInventory | undefined,
  { vet, ...options }: HostOptions,
  signal: AbortSignal,
): Promise<HostPool | null> {
  const { log = (): void => {} } = options;
  const entries = sshEntriesOf(inventory);
  const hasLab = inventory?.hosts.some(({ kind }) => kind === 'lab') ?? true;
  if (hasLab) await vet?.({ name: 'lab', labels: { name: 'lab' } });
  if (entries.length === 0) return openLabUnlessStopped(options, signal);

  const connected: ConnectedHost[] = [];
  try {
    const outcomes = await Promise.allSettled(entries.map((entry) => admit(entry, log, signal)));
    for (const outcome of outcomes) if (outcome.status === 'fulfilled') connected.push(outcome.value);
    const failures: Error[] = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? outcome.reason : []));
    if (failures.some((error) => error instanceof UsageError) || (connected.length === 0 && !hasLab)) {
      throw new UsageError(failures.map(({ message }) => message).join('\n'));
    }
    for (const host of connected) await vet?.({ name: host.entry.name, labels: labelsOf(host) });
    for (const line of failures.flatMap(({ message }) => message.split('\n'))) log(line);
    const lab = hasLab ? await openLabUnlessStopped(options, signal) : null;
    // A stop leaves out the hosts that were still opening, and a run would record that as a change of its hosts.
    if (!lab) signal.throwIfAborted();
    const providers = [
      ...connected.map((host) => new RemoteHostProvider(host, log)),
      ...(lab ? labProviders(lab) : []),
    ];
    const identity = [
      ...connected.map(({ entry, status }) => `${entry.name} (${status.system})`),
      ...(lab ? [lab.identity] : []),
    ];
    return new InventoryPool(
      providers,
      identity.join(', '),
      Math.min(providers.length, options.capacity ?? Infinity),
      log,
    );
  } catch (error) {
    for (const { admin } of connected) admin.close();
    if (signal.aborted) return null;
    throw error;
  }
}

async function admit(entry: SshEntry, log: Log, signal: AbortSignal): Promise<ConnectedHost> {
  const connected = await connectHost(entry, { awaitRescue: log, signal });
  try {
    requireMark(entry, connected.status);
    if (connected.status.quarantine !== '') throw new Error(quarantineNotice(entry.name, connected.status.quarantine));
    return connected;
  } catch (error) {
    connected.admin.close();
    throw error;
  }
}

function labProviders(lab: HostPool): HostProvider[] {
  return Array.from({ length: lab.capacity }, (_, index) => ({
    name: 'lab',
    lab,
    tryLease: async (key, prepare, signal, requirements) => ({
      kind: 'leased',
      lease: await lab.lease(key, prepare, signal, requirements),
      cleanUp: async () => {},
    }),
    close: async () => (index === 0 ? lab.close() : undefined),
  }));
}
