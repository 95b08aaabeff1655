import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import lockfile from 'proper-lockfile';

const STORE = join(import.meta.dirname, '../../node_modules/.cache/debian');

/**
 * Unpacks Debian packages, with the libraries that this machine lacks, and returns their root. Installing them would
 * need root and would start servers that listen on every address.
 */
export async function unpackDebian(...packages: string[]) {
  const root = join(STORE, packages.join('+'));
  await mkdir(STORE, { recursive: true });
  const unlock = await lockfile.lock(STORE, { stale: 60_000, retries: { retries: 600, factor: 1 } });
  try {
    if (!existsSync(root)) await fetchInto(root, packages);
  } finally {
    await unlock();
  }
  const libraries = ['lib', 'usr/lib'].map((folder) => join(root, folder, 'x86_64-linux-gnu'));
  return { root, env: { LD_LIBRARY_PATH: libraries.join(':') } };
}

async function fetchInto(root: string, packages: string[]) {
  const work = `${root}.partial`;
  await rm(work, { recursive: true, force: true });
  for (const folder of ['lists', 'archives']) await mkdir(join(work, folder, 'partial'), { recursive: true });
  const settings = [`Dir::State::Lists=${work}/lists`, `Dir::Cache=${work}`, 'Debug::NoLocking=1'];
  const apt = (...args: string[]) => execa('apt-get', [...settings.flatMap((each) => ['-o', each]), '-qq', ...args]);
  await apt('update');
  await apt('install', '--download-only', '--reinstall', '--no-install-recommends', ...packages);
  for (const name of await readdir(join(work, 'archives'))) {
    if (name.endsWith('.deb')) await execa('dpkg-deb', ['--extract', join(work, 'archives', name), join(work, 'root')]);
  }
  await rename(join(work, 'root'), root);
  await rm(work, { recursive: true });
}
