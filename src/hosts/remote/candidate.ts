import type { Candidate } from '../host.js';
import type { Reached } from './reach.js';
import { clockSkewSeconds, missingPackages, type Survey } from './survey.js';

/** A clean host, as those who would arm it may look at it. */
export function candidateOf(reached: Reached, { disks }: Survey): Candidate {
  const { entry, link, sshPort, controllerAddress } = reached;
  return {
    name: entry.name,
    disks,
    controllerAddress,
    mayReboot: entry.reboot_seconds !== undefined,
    exec: (script, seconds) => link.exec(script, seconds),
    clockSkewSeconds: () => clockSkewSeconds(link),
    missingPackages: (packages) => missingPackages(link, packages),
    async portProblem(port) {
      // A forwarder accepts every connection itself, and leads to no port but its own.
      if (sshPort !== link.access.port && entry.port_proxy === undefined) {
        return 'it is reached through a forwarded port, so its other ports cannot be probed; give it an address of its own';
      }
      const dial = await link.access.dial(port);
      if (dial.kind === 'open') dial.stream.destroy();
      return {
        open: `port ${port} is in use`,
        filtered: `a firewall keeps the controller from port ${port}`,
        refused: undefined,
      }[dial.kind];
    },
  };
}
