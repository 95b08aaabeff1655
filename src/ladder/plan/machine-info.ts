import { existsSync } from 'node:fs';
import { arch, availableParallelism, cpus, release, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import type { Checkout, Machine } from '../../receipts/formats/frozen.js';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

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
  const git = (...words: string[]): Promise<string> =>
    execa('git', words, { cwd: root, env: { GIT_OPTIONAL_LOCKS: '0' } }).then(
      ({ stdout }) => stdout,
      () => '',
    );
  const commit = existsSync(join(root, '.git')) ? await git('rev-parse', 'HEAD') : '';
  if (commit === '') return { commit: null, changed_paths: [] };
  const listings = await Promise.all([
    git('diff', '--name-only', '-z', 'HEAD'),
    git('ls-files', '-z', '--others', '--exclude-standard', 'src'),
  ]);
  const paths = listings.flatMap((listing) => listing.split('\0'));
  return { commit, changed_paths: paths.filter(Boolean).sort() };
}
