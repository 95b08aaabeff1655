import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { quote } from 'shlex';
import { sha256 } from '../basics/sha256.js';
import type { Host } from '../hosts/host.js';
import { shellAssignments } from './values.js';
import type { Part, Variant } from './variant.js';

export const TOOLKIT: string = readFileSync(new URL('./toolkit.sh', import.meta.url), 'utf8');
const SCRIPT_SECONDS = 600;

type Stage = 'arm' | 'start';
type Secrets = Record<string, string>;

/** Leases with this key can share one arming. */
export function armingKey(variant: Variant): string {
  return sha256(variant.key + TOOLKIT);
}

export async function arm(host: Host, variant: Variant): Promise<void> {
  await runStage(host, variant, 'arm', {});
  if (variant.faults.some(({ definition }) => definition.needs.reboot)) await host.reboot();
}

/** Sets moving faults going, and returns the secrets that it made for this episode. */
export async function start(host: Host, variant: Variant): Promise<Secrets> {
  const names = partsOf(variant).flatMap(({ definition }) => definition.secrets);
  const secrets = Object.fromEntries(names.map((name) => [name, randomBytes(24).toString('base64url')]));
  await runStage(host, variant, 'start', secrets);
  return secrets;
}

/** The last fault that was armed is the first to be taken back. */
export function undoScripts(disks: readonly string[], variant: Variant): string[] {
  return shareDisks(disks, variant)
    .map(({ part, disks }) => stageScript(part, part.definition.scripts.undo, disks, {}))
    .reverse();
}

export function partsOf(variant: Variant): Part[] {
  return [variant.base, ...variant.faults];
}

function shareDisks(disks: readonly string[], variant: Variant): { part: Part; disks: string[] }[] {
  const free = [...disks];
  return partsOf(variant).map((part) => ({ part, disks: free.splice(0, part.definition.needs.disks) }));
}

async function runStage(host: Host, variant: Variant, stage: Stage, secrets: Secrets): Promise<void> {
  for (const { part, disks } of shareDisks(host.disks, variant)) {
    const { id, needs, scripts } = part.definition;
    if (disks.length < needs.disks) throw new Error(`${host.name} has too few spare disks for ${id}`);
    if (scripts[stage] === '') continue;
    const { exit, stderr } = await host.exec(stageScript(part, scripts[stage], disks, secrets), SCRIPT_SECONDS);
    if (exit === 0) continue;
    const said = Object.values(secrets).reduce(
      (text, secret) => text.replaceAll(secret, '[secret]'),
      stderr.trim().slice(-600),
    );
    throw new Error(`${stage}.sh of ${id} ${exit === null ? 'did not end' : `failed with exit ${exit}`}: ${said}`);
  }
}

function stageScript({ values, files }: Part, body: string, disks: string[], secrets: Secrets): string {
  const entries = Object.entries(files).map(([name, text]) => `[${quote(name)}]=${quote(text)}`);
  return [
    TOOLKIT,
    ...shellAssignments({ ...values, ...secrets }),
    `DISKS=(${disks.map((disk) => quote(disk)).join(' ')})`,
    `declare -A FILES=(${entries.join(' ')})`,
    // The script arrives on standard input, which its commands must not read.
    `{\n${body}\n} </dev/null\n`,
  ].join('\n');
}
