import { lines } from '../../core/util/parse-text.js';
import { type FleetLease, type FleetStage, type Lease, NoHostError } from '../host.js';
import { runScript } from './scripts.js';

export interface LeasedMember extends Lease {
  role: string;
  /** Where the others reach it. */
  address: string;
}

/** Joins the user's hosts, and runs every stage on them. If that fails or `signal` aborts, it releases them all. */
export async function prepareFleet(
  members: readonly LeasedMember[],
  stages: readonly FleetStage[],
  signal: AbortSignal,
): Promise<FleetLease> {
  const hosts = new Map(members.map(({ role, host }) => [role, host]));
  const release = (): Promise<void> => releaseAll(members);
  // Releasing the hosts ends the scripts that run on them.
  signal.addEventListener('abort', release);
  try {
    signal.throwIfAborted();
    await join(members);
    for (const stage of stages) await stage.prepare(hosts);
    signal.throwIfAborted();
    return { hosts, release };
  } catch (error) {
    await release();
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener('abort', release);
  }
}

export async function releaseAll(leases: readonly Lease[]): Promise<void> {
  await Promise.all(leases.map(({ release }) => release()));
}

/** Names each host after its role, makes the roles resolve on all of them, and checks that they reach each other's sshd there. */
async function join(fleet: readonly LeasedMember[]): Promise<void> {
  const variables = {
    ROLES: fleet.map(({ role }) => role).join(' '),
    HOSTS: fleet.map(({ role, address }) => `${address} ${role}`).join('\n'),
    TARGETS: fleet.map(({ role, host }) => `${role}/${host.sshPort}`).join(' '),
  };
  await Promise.all(
    fleet.map(async ({ host, role: ROLE }) => {
      await runScript(host, 'join-fleet', { ...variables, ROLE });
      const [unreached] = lines(await runScript(host, 'reach-fleet', variables));
      const other = fleet.find(({ role }) => role === unreached);
      if (!other) return;
      throw new NoHostError(
        `${host.name} cannot connect to ${other.host.name} at ${other.address} port ${other.host.sshPort}. Set private_address in the hosts file, or open the firewall between them.`,
      );
    }),
  );
}
