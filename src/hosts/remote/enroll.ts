import { UsageError } from '../../core/usage-error.js';
import { sha256 } from '../../core/util/sha256.js';
import { noSuchPackage, unknownPackageIn } from '../apt-refusal.js';
import { RESCUE_SECONDS } from './host-lock.js';
import { markFor, missingPackages, readHostStatus } from './host-status.js';
import {
  hostScript,
  obfuscationKeyFor,
  runScript,
  type ScriptRunner,
  type ScriptVariables,
  scriptFile,
} from './scripts.js';

/** What our own scripts and the probes call. */
const OUR_PACKAGES = ['rsync', 'openssl', 'nftables', 'iptables', 'iproute2', 'procps', 'e2fsprogs', 'kmod'];
const DISK_COUNT = 4;
const DISK_MIB = 256;

/** What the scenarios need of a host. */
export interface HostNeeds {
  packages: readonly string[];
  /** Units that only a scenario may start. Left running, they would take the ports that others use. */
  stoppedUnits: readonly string[];
}

/** The needs, with our own packages and without those that the host has. */
export async function unmetNeeds(host: ScriptRunner, needs: HostNeeds): Promise<HostNeeds> {
  const wanted = [...new Set([...OUR_PACKAGES, ...needs.packages])].sort();
  return { ...needs, packages: await missingPackages(host, wanted) };
}

/** What `prepareHost` does, for the user to confirm. */
export function enrolmentSteps({ packages, stoppedUnits }: HostNeeds): string[] {
  return [
    packages.length > 0
      ? `install these packages: ${packages.join(', ')}`
      : 'install no package, since it has all that are needed',
    ...(stoppedUnits.length > 0 ? [`stop and disable ${stoppedUnits.join(', ')}`] : []),
    `add boxscore-disks.service, with ${DISK_COUNT} loop devices of ${DISK_MIB} MiB for faults to use`,
    `add boxscore-guard.service, which restores access when the controller is silent for ${RESCUE_SECONDS} s`,
    'keep a baseline of /etc, packages, units and the ruleset in /var/lib/boxscore',
    'mark it as disposable, so that runs may break it and give a model root on it',
  ];
}

export async function prepareHost(host: ScriptRunner, { packages, stoppedUnits }: HostNeeds): Promise<void> {
  const variables = { PACKAGES: packages.join(' '), STOPPED_UNITS: stoppedUnits.join(' '), ...installedFiles() };
  await runScript(host, 'enroll', variables).catch((error: Error) => {
    const unknown = unknownPackageIn(error.message);
    throw unknown === undefined ? error : new UsageError(`${host.name} was not prepared: ${noSuchPackage(unknown)}`);
  });
  const { identity } = await readHostStatus(host);
  await takeBaseline(host, identity);
  await runScript(host, 'mark', { MARK: markFor(identity) });
}

/** Also ends a quarantine. */
export async function takeBaseline(host: ScriptRunner, identity: string): Promise<void> {
  await runScript(host, 'take-baseline', { SEAL: obfuscationKeyFor(identity) });
}

/** A cache key that changes whenever enrolment would give another result. */
export function enrolmentKey(needs: HostNeeds): string {
  const recipe = [OUR_PACKAGES, needs, installedFiles(), hostScript('enroll'), hostScript('take-baseline')];
  return sha256(JSON.stringify(recipe));
}

function installedFiles(): ScriptVariables {
  return {
    DISK_COUNT,
    DISK_MIB,
    DISKS_SCRIPT: hostScript('disks'),
    GUARD_SCRIPT: hostScript('guard', { RESCUE_SECONDS }),
    DISKS_UNIT: scriptFile('boxscore-disks.service'),
    GUARD_UNIT: scriptFile('boxscore-guard.service'),
  };
}
