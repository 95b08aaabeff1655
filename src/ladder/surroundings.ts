import { existsSync } from 'node:fs';
import { arch, availableParallelism, cpus, release, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import type { Checkout, Machine } from '../records/frozen.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** It holds no name of the machine or its user, since receipts get published. */
export function thisMachine(): Machine {
  return {
    system: `${type()} ${release()} ${arch()}`,
    cpu: cpus()[0]?.model.trim() ?? 'unknown CPU',
    cores: availableParallelism(),
    memory_gib: Math.round((10 * totalmem()) / 2 ** 30) / 10,
    node: process.version,
  };
}

/** An installed package may lie inside its user's repository, which is not ours. New files count only under src/. */
export async function ownCheckout(root: string = ROOT): Promise<Checkout> {
  const git = execa({ cwd: root, reject: false, env: { GIT_OPTIONAL_LOCKS: '0' } });
  const head = existsSync(join(root, '.git')) ? await git`git rev-parse HEAD` : undefined;
  if (!head || head.failed) return { commit: null, changed_paths: [] };
  const listings = await Promise.all([
    git`git diff --name-only -z HEAD`,
    git`git ls-files -z --others --exclude-standard src`,
  ]);
  const paths = listings.flatMap(({ stdout }) => stdout.split('\0'));
  return { commit: head.stdout, changed_paths: paths.filter(Boolean).sort() };
}
