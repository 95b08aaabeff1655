import { UsageError } from '../core/usage-error.js';
import type { CandidateHost } from '../hosts/host.js';
import { type HostEntry, readInventory } from '../hosts/inventory.js';
import type { BuildOptions } from '../hosts/lab/build.js';
import { type RunningLab, startLabHost } from '../hosts/lab/lab-up.js';
import { requirePrerequisites } from '../hosts/lab/prerequisites.js';
import { candidateOf } from '../hosts/remote/candidate.js';
import { differencesFrom } from '../hosts/remote/clean.js';
import { type ConnectedHost, connectHost, requireMark } from '../hosts/remote/connect-host.js';
import type { HostNeeds } from '../hosts/remote/enroll.js';
import { isLocked } from '../hosts/remote/host-lock.js';
import { type Enrolment, enroll, release } from '../hosts/remote/manage-enrolment.js';
import { differenceText, quarantineNotice } from '../hosts/remote/remote-host-provider.js';
import type { HostReport } from '../receipts/formats/host-report.js';
import { type Catalog, loadCatalog } from '../scenarios/catalog.js';
import { fleetMembers, leaseRequirements } from '../scenarios/lease-requirements.js';
import { STACK_UNITS } from '../scenarios/stack.js';
import { DEFAULT_SEED, resolveVariant, type Variant } from '../scenarios/variant.js';
import { labObjections } from './lab-fit.js';

interface WithPacks {
  packs?: readonly string[] | undefined;
}

interface ToPlay extends WithPacks {
  /** Also prepares the host for the stack that incidents and shifts run on. */
  incidents?: boolean | undefined;
}

/** Checks each host of a hosts file, without changing it. */
export async function checkHosts(path: string, { packs }: WithPacks = {}): Promise<HostReport[]> {
  const [{ hosts }, catalog] = await Promise.all([readInventory(path), loadCatalog(packs)]);
  return Promise.all(
    hosts.map(async (entry) => ({ name: entry.name, ...(await checkHost(entry, catalog).catch(failed)) })),
  );
}

function failed(error: Error): Omit<HostReport, 'name'> {
  return { state: error instanceof UsageError ? 'refused' : 'unreachable', detail: error.message };
}

export async function enrollHost(
  path: string,
  name: string,
  options: ToPlay & Omit<Enrolment, 'needs'>,
): Promise<void> {
  await enroll(await readInventory(path), name, { ...options, needs: await needsOf(options) });
}

/** Ends a quarantine. Returns the differences that are now part of the baseline. */
export async function releaseHost(path: string, name: string): Promise<string[]> {
  return release(await readInventory(path), name);
}

export async function labUp(
  hostsOut: string,
  options: BuildOptions & ToPlay & { signal?: AbortSignal } = {},
): Promise<RunningLab> {
  return startLabHost(hostsOut, await needsOf(options), options, options.signal);
}

async function needsOf({ packs, incidents }: ToPlay): Promise<HostNeeds> {
  const { base, stack, faults, scenarios } = await loadCatalog(packs);
  const parts = [base, ...(incidents ? [stack] : []), ...faults.values()];
  const roles = [...scenarios.values()].flatMap(({ hosts = {} }) => Object.values(hosts));
  return {
    packages: [...parts.map(({ needs }) => needs), ...roles].flatMap(({ packages }) => packages),
    stoppedUnits: incidents ? STACK_UNITS : [],
  };
}

async function checkHost(entry: HostEntry, catalog: Catalog): Promise<Omit<HostReport, 'name'>> {
  if (entry.kind === 'lab') {
    await requirePrerequisites('run');
    const scenarios = await objectionsByScenario(catalog, labObjections);
    return {
      state: 'ready',
      detail: "The built-in VMs. A fault's packages are looked up only when it first runs.",
      scenarios,
    };
  }
  const connected = await connectHost(entry);
  return checkConnected(connected, catalog).finally(() => connected.admin.close());
}

async function checkConnected(connected: ConnectedHost, catalog: Catalog): Promise<Omit<HostReport, 'name'>> {
  const { entry, status } = connected;
  requireMark(entry, status);
  if (status.quarantine !== '')
    return { state: 'quarantined', detail: quarantineNotice(entry.name, status.quarantine) };
  if (isLocked(status)) return { state: 'busy', detail: `It is in use by ${status.holder?.name}.` };
  if (status.holder)
    return { state: 'armed', detail: `${status.holder.name} left it armed. The next run cleans it first.` };
  const drift = await differencesFrom(connected, status);
  if (drift.length > 0) {
    const heading = `A run would quarantine it. Undo these changes, or accept them with "boxscore hosts release ${entry.name}"`;
    return { state: 'changed', detail: differenceText(heading, drift) };
  }
  const host = candidateOf(connected, status);
  return {
    state: 'ready',
    detail: `${status.system}, equal to its baseline.`,
    scenarios: await objectionsByScenario(catalog, (variant) => objectionsOn(host, variant)),
  };
}

/** A host can play a fleet's scenario if it fits any of the roles. */
async function objectionsOn(host: CandidateHost, variant: Variant): Promise<string[]> {
  if (!variant.scenario.hosts) return leaseRequirements(variant).objections(host);
  const found: string[] = [];
  for (const { requirements } of fleetMembers(variant)) {
    const objections = await requirements.objections(host);
    if (objections.length === 0) return [];
    found.push(...objections);
  }
  return [...new Set(found)];
}

async function objectionsByScenario(
  { scenarios }: Catalog,
  objectionsTo: (variant: Variant) => string[] | Promise<string[]>,
): Promise<Record<string, string[]>> {
  const found: Record<string, string[]> = {};
  for (const [id, scenario] of scenarios) found[id] = await objectionsTo(resolveVariant(scenario, DEFAULT_SEED, 1));
  return found;
}
