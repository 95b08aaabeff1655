import { existsSync } from 'node:fs';
import { execa } from 'execa';
import type { Log } from '../../core/log.js';
import { DEFAULT_SYSTEM, SYSTEMS, type System } from '../../core/systems.js';
import { UsageError } from '../../core/usage-error.js';
import { locate, programEnvironment } from './programs.js';
import { canHostLab, ELSEWHERE, type Prerequisite, requirements } from './requirements.js';

export interface Diagnosis {
  name: string;
  ok: boolean;
  detail: string;
  /** A command or an instruction. Empty when nothing is wrong. */
  mend: string;
}

/** What the lab needs of this machine, and whether it is there. It changes nothing. */
export function diagnose({ system = DEFAULT_SYSTEM }: { system?: System } = {}): Promise<Diagnosis[]> {
  return Promise.all(requirements(SYSTEMS[system].suite).map(examine));
}

/** Installs the system packages that are missing, and throws UsageError if the lab still could not run. */
export async function installPrerequisites(log: Log): Promise<void> {
  // Such a machine can still control SSH hosts or a queue. Opening the lab gives the refusal.
  if (!canHostLab()) return;
  const needed = packagesOf(await unmet('build'));
  // Only agents need the sandbox, so a run without them goes on if it cannot be installed.
  const packages = await locate('bwrap').then(
    () => needed,
    () => [...needed, 'bubblewrap'],
  );
  if (packages.length > 0 && hasApt()) {
    log(`Installing system packages with apt-get${isRoot() ? '' : ', through sudo'}: ${packages.join(', ')}.`);
    try {
      // One broken source fails the update, though the install may still work.
      await aptGet(['update']).catch(() => log('apt-get update failed. Trying with the current package lists.'));
      await aptGet(['install', '--yes', '--no-install-recommends', ...packages]);
    } catch {
      const message = `The packages could not be installed. Run this yourself: ${installCommand(packages)}`;
      if (needed.length > 0) throw new UsageError(message);
      log(message);
    }
  }
  await requirePrerequisites('run');
}

/** Throws one UsageError that names all that is missing. */
export async function requirePrerequisites(purpose: Prerequisite['neededTo'], suite?: string): Promise<void> {
  const missing = await unmet(purpose, suite);
  if (missing.length === 0) return;
  const packages = packagesOf(missing);
  const fixes = missing.filter(({ fix }) => typeof fix !== 'string').map(({ mend }) => mend);
  if (packages.length > 0) fixes.unshift(installCommand(packages));
  const causes = missing.map(({ name, detail }) => `${name}: ${detail}`).join('; ');
  throw new UsageError(
    `The lab cannot ${purpose === 'run' ? 'run' : 'be built'} here (${causes}). To fix it: ${fixes.join('; then ')}`,
  );
}

/** Building needs everything that running does. */
async function unmet(purpose: Prerequisite['neededTo'], suite?: string): Promise<(Prerequisite & Diagnosis)[]> {
  const wanted = requirements(suite).filter(({ neededTo }) => purpose === 'build' || neededTo === 'run');
  const all = await Promise.all(wanted.map(async (each) => ({ ...each, ...(await examine(each)) })));
  return all.filter(({ ok }) => !ok);
}

async function examine({ name, check, fix }: Prerequisite): Promise<Diagnosis> {
  try {
    return { name, ok: true, detail: await check(), mend: '' };
  } catch (error) {
    const mend = typeof fix === 'string' ? installCommand([fix]) : await fix();
    return { name, ok: false, detail: (error as Error).message, mend };
  }
}

function packagesOf(missing: Prerequisite[]): string[] {
  return [...new Set(missing.map(({ fix }) => fix).filter((fix) => typeof fix === 'string'))];
}

function installCommand(packages: string[]): string {
  if (!hasApt()) return `Install this system's equivalent of Debian's ${packages.join(', ')}. Or: ${ELSEWHERE}`;
  return `${isRoot() ? '' : 'sudo '}apt-get install --no-install-recommends ${packages.join(' ')}`;
}

async function aptGet(args: string[]): Promise<void> {
  const command = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', '-o', 'DPkg::Lock::Timeout=120', ...args];
  await execa(isRoot() ? 'env' : 'sudo', isRoot() ? command : ['env', ...command], {
    env: programEnvironment(),
    extendEnv: false,
    // Standard output is kept for results.
    stdio: ['inherit', 2, 2],
  });
}

const isRoot = (): boolean => process.getuid?.() === 0;
const hasApt = (): boolean => existsSync('/usr/bin/apt-get');
