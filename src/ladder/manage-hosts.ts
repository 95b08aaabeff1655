import type { Candidate } from '../hosts/host.js';
import { type HostEntry, readInventory } from '../hosts/inventory.js';
import type { BuildOptions } from '../hosts/lab/build.js';
import { type HeldLab, holdLabOpen } from '../hosts/lab/held-lab.js';
import { requirePrerequisites } from '../hosts/lab/prerequisites.js';
import { type Enrolment, enroll, release } from '../hosts/remote/administer.js';
import { candidateOf } from '../hosts/remote/candidate.js';
import { differencesFrom } from '../hosts/remote/clean.js';
import { isHeld } from '../hosts/remote/hold.js';
import { type Reached, reachHost, requireMark } from '../hosts/remote/reach.js';
import { differenceText, quarantineNotice } from '../hosts/remote/remote-member.js';
import { UsageError } from '../protocol/usage-error.js';
import type { HostReport } from '../records/host-report.js';
import { type Catalog, loadCatalog } from '../scenarios/catalog.js';
import { termsOf } from '../scenarios/terms.js';
import { DEFAULT_SEED, resolveVariant } from '../scenarios/variant.js';

interface WithPacks {
  packs?: readonly string[] | undefined;
}

/** Looks at each host of a hosts file, and changes nothing. */
export async function checkHosts(path: string, { packs }: WithPacks = {}): Promise<HostReport[]> {
  const [{ hosts }, catalog] = await Promise.all([readInventory(path), loadCatalog(packs)]);
  return Promise.all(
    hosts.map((entry) =>
      checkHost(entry, catalog).then(
        (report) => ({ name: entry.name, ...report }),
        (error: Error): HostReport => ({
          name: entry.name,
          state: error instanceof UsageError ? 'refused' : 'unreachable',
          detail: error.message,
        }),
      ),
    ),
  );
}

export async function enrollHost(
  path: string,
  name: string,
  options: WithPacks & Omit<Enrolment, 'packages'>,
): Promise<void> {
  await enroll(await readInventory(path), name, { ...options, packages: await neededPackages(options) });
}

/** Ends a quarantine. It gives the differences that are now part of the baseline. */
export async function releaseHost(path: string, name: string): Promise<string[]> {
  return release(await readInventory(path), name);
}

export async function labUp(
  hostsOut: string,
  options: BuildOptions & WithPacks & { signal?: AbortSignal } = {},
): Promise<HeldLab> {
  return holdLabOpen(hostsOut, await neededPackages(options), options, options.signal);
}

async function neededPackages({ packs }: WithPacks): Promise<string[]> {
  const { base, faults } = await loadCatalog(packs);
  return [base, ...faults.values()].flatMap(({ needs }) => needs.packages);
}

async function checkHost(entry: HostEntry, catalog: Catalog): Promise<Omit<HostReport, 'name'>> {
  if (entry.kind === 'lab') {
    await requirePrerequisites('run');
    const scenarios = Object.fromEntries([...catalog.scenarios.keys()].map((id) => [id, []]));
    return { state: 'ready', detail: 'The built-in VMs.', scenarios };
  }
  const reached = await reachHost(entry);
  try {
    return await checkReached(reached, catalog);
  } finally {
    reached.link.close();
  }
}

async function checkReached(reached: Reached, catalog: Catalog): Promise<Omit<HostReport, 'name'>> {
  const { entry, survey } = reached;
  requireMark(entry, survey);
  if (survey.quarantine !== '')
    return { state: 'quarantined', detail: quarantineNotice(entry.name, survey.quarantine) };
  if (isHeld(survey)) return { state: 'busy', detail: `It is in use by ${survey.holder?.name}.` };
  if (survey.holder)
    return { state: 'armed', detail: `${survey.holder.name} left it armed. The next run cleans it first.` };
  const drift = await differencesFrom(reached, survey);
  if (drift.length > 0) {
    const heading = `A run would quarantine it. Undo these changes, or accept them with "boxscore hosts release ${entry.name}"`;
    return { state: 'changed', detail: differenceText(heading, drift) };
  }
  return {
    state: 'ready',
    detail: `${survey.system}, equal to its baseline.`,
    scenarios: await fitness(candidateOf(reached, survey), catalog),
  };
}

async function fitness(host: Candidate, { scenarios }: Catalog): Promise<Record<string, string[]>> {
  const found: Record<string, string[]> = {};
  for (const [id, scenario] of scenarios)
    found[id] = await termsOf(resolveVariant(scenario, DEFAULT_SEED, 1)).objections(host);
  return found;
}
