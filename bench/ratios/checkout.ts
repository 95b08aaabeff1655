import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const RELEASE = '060346f';

/** Gives `use` the files of a commit, with nothing installed or built, and removes them afterwards. */
export async function withCheckout<Result>(commit: string, use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'boxscore-bench-'));
  try {
    await execa('git', ['archive', commit], { cwd: ROOT }).pipe('tar', ['-xC', folder]);
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
