import { sha256 } from '../core/util/sha256.js';
import { shellAssignments } from '../core/util/shell-assignments.js';
import type { Fleet, FleetStage, Host } from '../hosts/host.js';
import { isAbsent } from '../receipts/formats/evidence.js';
import { armingKey, newSecrets, prelude, runScript, type SecretValues, shareDisks, TOOLKIT } from './arming.js';
import { homeOf, isOn, sectionsOf, stackValues } from './fleet.js';
import { toolkitUsedBy } from './script-code.js';
import { CLEAR_SLOW_LOG, isStack, RENEW_INVENTORY } from './stack.js';
import type { Variant, VariantPart } from './variant.js';

const STEP_SECONDS = 300;
/** Only finish.sh uses this file, so a change to it need not rebuild the stack. */
const PAST = 'past.py';

/** The base is saved by itself, because every variant on the same hosts shares it. */
export function fleetStages(variant: Variant): FleetStage[] {
  const { base, scenario } = variant;
  const { scripts } = base.definition;
  const toolkit = toolkitUsedBy([scripts.arm], TOOLKIT + (isStack(base.definition) ? base.definition.toolkit : ''));
  const built = Object.entries(base.files).filter(([name]) => name !== PAST);
  const armFaults = async (fleet: Fleet): Promise<void> => {
    // A step starts when the earlier steps on its hosts have ended.
    const latest = new Map<string, Promise<void>>();
    for (const { part, name, script, roles } of armingSteps(variant)) {
      const earlier = allEnded(roles.flatMap((role) => latest.get(role) ?? []));
      const step = earlier.then(() => runOnFleet(fleet, variant, part, name, script));
      for (const role of roles) latest.set(role, step);
    }
    await allEnded([...latest.values()]);
    const rebooting = [...fleet].filter(([role]) =>
      partsOn(variant, role).some((part) => part.definition.needs.reboot),
    );
    await Promise.all(rebooting.map(([, host]) => host.reboot()));
  };
  return [
    {
      key: sha256(JSON.stringify([toolkit, scripts.arm, built, scenario.hosts])),
      prepare: (fleet) => runOnFleet(fleet, variant, base, 'arm', scripts.arm),
      save: true,
    },
    // There is no end to shifts, and their snapshots would push all others out of the cache.
    { key: armingKey(variant), prepare: armFaults, save: !scenario.shift },
  ];
}

interface ArmingStep {
  part: VariantPart;
  name: string;
  script: string;
  /** The hosts that it needs to itself. */
  roles: string[];
}

/**
 * finish.sh empties the journal and dates files back. Only the stack's faults are written and gated for that, so the
 * others are armed after it. The stack's faults reach every host through its services, and the others do not.
 */
export function armingSteps(variant: Variant): ArmingStep[] {
  const { base } = variant;
  const roles = Object.keys(variant.scenario.hosts ?? {});
  const arms = faultsAtStart(variant).map((part) => ({
    part,
    name: 'arm',
    script: part.definition.scripts.arm,
    roles,
  }));
  if (!isStack(base.definition)) return arms;
  const others = arms.filter(({ part }) => !part.definition.stack);
  const hostsOf = ({ part, script }: ArmingStep): string[] =>
    scriptsByHost(variant, part, script).flatMap((section) => section.map(({ role }) => role));
  return [
    ...arms.filter((step) => !others.includes(step)),
    { part: base, name: 'finish', script: base.definition.finish, roles },
    ...others.map((step) => ({ ...step, roles: hostsOf(step) })),
    ...(others.length > 0 ? [{ part: base, name: 'finish', script: RENEW_INVENTORY, roles }] : []),
  ];
}

/** Unlike `Promise.all`, it rejects only when nothing is running, so that no script overlaps an undo. */
async function allEnded(running: readonly Promise<void>[]): Promise<void> {
  await Promise.allSettled(running);
  await Promise.all(running);
}

/** Runs each start.sh, and returns the secrets that it generated for this episode. */
export async function startFleet(fleet: Fleet, variant: Variant): Promise<SecretValues> {
  const secrets = newSecrets(variant);
  for (const part of [variant.base, ...faultsAtStart(variant)])
    await runOnFleet(fleet, variant, part, 'start', part.definition.scripts.start, secrets);
  if (isStack(variant.base.definition)) await runOnFleet(fleet, variant, variant.base, 'start', CLEAR_SLOW_LOG);
  return secrets;
}

function faultsAtStart({ faults }: Variant): Variant['faults'] {
  return faults.filter(({ definition }) => !isAbsent(definition));
}

/** The base, and the faults that name this host. */
export function partsOn({ base, faults, scenario: { hosts = {} } }: Variant, role: string): VariantPart[] {
  return [base, ...faults.filter(({ definition }) => isOn(hosts, definition, role))];
}

/** The hosts on which a part's scripts start. */
function homesOf({ faults, scenario: { hosts = {} } }: Variant, part: VariantPart): string[] {
  const fault = faults.find((each) => each === part);
  return fault ? [homeOf(hosts, fault.definition)] : Object.keys(hosts);
}

/** What runs before a part's script on that host. */
function preludeOn(
  variant: Variant,
  part: VariantPart,
  role: string,
  disks: readonly string[],
  secrets: SecretValues = {},
): string {
  const { base, hosts } = variant.scenario;
  const own = shareDisks(disks, partsOn(variant, role)).find((share) => share.part === part)?.disks ?? [];
  const fleetValues = { ...stackValues(hosts), this_host: role, runs: hosts?.[role]?.runs.join(' ') ?? '' };
  return [prelude(part, own, secrets), shellAssignments(fleetValues), isStack(base) ? base.toolkit : ''].join('\n');
}

/** A part's script, as the complete scripts that each host runs, section by section. */
export function scriptsByHost(
  variant: Variant,
  part: VariantPart,
  script: string,
): { role: string; body: string; prelude(disks: readonly string[], secrets?: SecretValues): string }[][] {
  return sectionsOf(script, variant.scenario.hosts ?? {}, homesOf(variant, part)).map(({ roles, script: body }) =>
    roles.map((role) => ({ role, body, prelude: (disks, secrets) => preludeOn(variant, part, role, disks, secrets) })),
  );
}

/** It rejects at the first section that fails. */
export async function runOnFleet(
  fleet: Fleet,
  variant: Variant,
  part: VariantPart,
  name: string,
  script: string,
  secrets: SecretValues = {},
): Promise<void> {
  for (const section of scriptsByHost(variant, part, script)) {
    await allEnded(
      section.map(({ role, body, prelude: before }) => {
        const host = fleet.get(role) as Host;
        return runScript(host, `${name}.sh of ${part.definition.id}`, before(host.disks, secrets), body, secrets);
      }),
    );
  }
}

export interface StepResult {
  role: string;
  output: string;
  exit: number | null;
}

/** Runs every section whatever the last one did, because the operator may have left the hosts in any state. */
export async function tryOnFleet(
  fleet: Fleet,
  variant: Variant,
  part: VariantPart,
  script: string,
): Promise<StepResult[]> {
  const results: StepResult[] = [];
  for (const section of scriptsByHost(variant, part, script)) {
    const running = section.map(async ({ role, body, prelude: before }): Promise<StepResult> => {
      const host = fleet.get(role) as Host;
      const { stdout, exit } = await host.exec(`${before(host.disks)}\n{\n${body}\n} </dev/null 2>&1\n`, STEP_SECONDS);
      return { role, output: stdout, exit };
    });
    results.push(...(await Promise.all(running)));
  }
  return results;
}
