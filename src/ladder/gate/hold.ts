import { join as shellLine } from 'shlex';
import { sshAccess } from '../../episode/direct-access.js';
import type { Fleet, HostPool } from '../../hosts/host.js';
import { AgentFolder } from '../../players/agent/agent-folder.js';
import { withSshConfig } from '../../players/shell/ssh-config.js';
import { VisiblePages } from '../../runbooks/visible-pages.js';

/** Gets the failure and a login command for each host. The VMs stay up until it settles. */
export type Hold = (failure: string, logins: string[]) => Promise<void>;

/** The same pool, except that the first arming to fail keeps its VMs for a look. */
export function holdingOnFailure(pool: HostPool, hold: Hold): HostPool {
  let hasHeld = false;
  const held = (hosts: Fleet, preparing: Promise<void>): Promise<void> =>
    preparing.catch(async (error: Error) => {
      if (hasHeld) throw error;
      hasHeld = true;
      const access = [...hosts].map(([role, host]) => sshAccess(role, host));
      await AgentFolder.with('', new VisiblePages(new Map()), (folder) =>
        withSshConfig(folder, access, (config) =>
          hold(
            error.message,
            access.map(({ role }) => shellLine(['ssh', '-F', config, role])),
          ),
        ),
      );
      throw error;
    });
  return {
    ...pool,
    lease: (key, prepare, ...rest) =>
      pool.lease(key, (host) => held(new Map([['main', host]]), prepare(host)), ...rest),
    leaseFleet: (members, stages, signal) =>
      pool.leaseFleet(
        members,
        stages.map((stage) => ({ ...stage, prepare: (hosts) => held(hosts, stage.prepare(hosts)) })),
        signal,
      ),
  };
}
