import { readFileSync } from 'node:fs';
import { DEFAULT_SYSTEM, SYSTEMS, type System } from '../core/systems.js';
import { UsageError } from '../core/usage-error.js';
import { total } from '../core/util/lists.js';
import { lines } from '../core/util/parse-text.js';
import { shellAssignments } from '../core/util/shell-assignments.js';
import type { CandidateHost, FleetMember, LeaseRequirements } from '../hosts/host.js';
import { partsOf, undoScripts } from './arming.js';
import type { Scenario } from './catalog.js';
import { isOn } from './fleet.js';
import { partsOn, scriptsByHost } from './fleet-arming.js';
import { isStack } from './stack.js';
import { fill } from './values.js';
import type { Variant, VariantPart } from './variant.js';

const FITS_HELPERS = readFileSync(new URL('./fitting-kit.sh', import.meta.url), 'utf8');
const FITS_SECONDS = 180;

/** The packages of each of the scenario's hosts. */
export function packageSetsOf(scenario: Scenario): string[][] {
  return scenario.hosts
    ? Object.keys(scenario.hosts).map((role) => packagesOn(scenario, role))
    : [packagesOn(scenario)];
}

function packagesOn({ base, faults, hosts }: Scenario, role = ''): string[] {
  const here = faults.filter((fault) => !hosts || isOn(hosts, fault, role));
  return [...[base, ...here].flatMap(({ needs }) => needs.packages), ...(hosts?.[role]?.packages ?? [])];
}

/** What a variant without a fleet needs from its host. */
export function leaseRequirements(variant: Variant): LeaseRequirements {
  return {
    packages: packagesOn(variant.scenario),
    objections: (host) => objectionsToAll(partsOf(variant), host),
    undo: ({ disks }) => undoScripts(disks, variant),
  };
}

/** What a variant needs from each host of its fleet. Empty if it has none. */
export function fleetMembers(variant: Variant): FleetMember[] {
  return Object.entries(variant.scenario.hosts ?? {}).map(([role, { memory_mib }]) => ({
    role,
    memoryMib: memory_mib,
    requirements: {
      packages: packagesOn(variant.scenario, role),
      async objections(host) {
        const missing = await host.missingPackages(variant.scenario.hosts?.[role]?.packages ?? []);
        if (missing.length > 0) return [`${role} needs ${missing.join(', ')}, which hosts enroll installs`];
        if (variant.scenario.rehearsal?.reboot.includes(role) && !host.mayReboot)
          return [`the rehearsal reboots ${role}, and the host has no reboot_seconds`];
        return objectionsToAll(partsOn(variant, role), host);
      },
      undo: ({ disks }) =>
        partsOf(variant)
          .toReversed()
          .flatMap((part) => scriptsByHost(variant, part, part.definition.scripts.undo).flat())
          .filter((script) => script.role === role)
          .map(({ prelude, body }) => `${prelude(disks)}\n{ :\n${body}\n} </dev/null\n`),
    },
  }));
}

async function objectionsToAll(parts: readonly VariantPart[], host: CandidateHost): Promise<string[]> {
  const disks = total(parts.map(({ definition }) => definition.needs.disks));
  const found = disks > host.disks.length ? [`it needs ${disks} spare disks, and has ${host.disks.length}`] : [];
  for (const part of parts) found.push(...(await objectionsTo(part, host)));
  return [...new Set(found)];
}

async function objectionsTo(part: VariantPart, host: CandidateHost): Promise<string[]> {
  const { definition } = part;
  const { id, needs, scripts } = definition;
  // The stack's own undo.sh removes the shop, with all that a fault did to it.
  const isOfStack = 'stack' in definition && definition.stack;
  if (scripts.undo === '' && !isOfStack)
    return [`${id} has no undo.sh, which takes the fault off a host that is not the lab's`];
  if (needs.reboot && !host.mayReboot) return [`${id} needs a reboot, and the host has no reboot_seconds`];
  const missing = await host.missingPackages(needs.packages);
  const command = isStack(definition) ? 'hosts enroll --incidents' : 'hosts enroll';
  if (missing.length > 0) return [`${id} needs ${missing.join(', ')}, which ${command} installs`];
  const ports = fill(needs.ports, part.values).map((port) => host.portProblem(Number(port)));
  const found = await Promise.all([...ports, fitProblems(part, host)]);
  return found.flatMap((each) => each ?? []);
}

async function fitProblems(
  { definition: { id, scripts }, values }: VariantPart,
  host: CandidateHost,
): Promise<string[]> {
  if (scripts.fits === '') return [];
  const known = {
    controller_address: host.controllerAddress,
    ...(scripts.fits.includes('CLOCK_SKEW') && { clock_skew: Math.floor(await host.clockSkewSeconds()) }),
  };
  const script = `${FITS_HELPERS}\n${shellAssignments({ ...values, ...known })}${scripts.fits}`;
  const { stdout, stderr, exit } = await host.exec(script, FITS_SECONDS);
  if (exit === null) throw new Error(`${host.name} could not be inspected: ${stderr}`);
  return exit === 0 || stdout !== '' ? lines(stdout) : [`fits.sh of ${id} failed: ${stderr.trim().slice(-300)}`];
}

export function runsOn({ base }: Scenario, system: System = DEFAULT_SYSTEM): boolean {
  return SYSTEMS[system].runsStack || !isStack(base);
}

export function requireSystemFor(scenarios: readonly Scenario[], system: System | undefined): void {
  const unfit = scenarios.filter((scenario) => !runsOn(scenario, system)).map(({ id }) => id);
  if (unfit.length > 0)
    throw new UsageError(
      `Incidents and shifts run only on ${DEFAULT_SYSTEM}, so ${system} cannot play ${unfit.join(', ')}.`,
    );
}
