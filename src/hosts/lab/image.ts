import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Log } from '../../core/log.js';
import { chooseAccelerator } from './accelerator.js';
import { type Cache, type CacheEntry, digest } from './cache.js';
import { QemuProcess } from './machine.js';
import { runWithMirror } from './mirror.js';
import { requirePrerequisites } from './prerequisites.js';
import { runProgram } from './programs.js';
import { type Accelerator, drive } from './qemu-arguments.js';

/** A bootable Debian disk that has never been started. */
export interface Image extends CacheEntry {
  /** The recipe and the package versions. Keys and timestamps differ between builds and are no part of it. */
  identity: string;
  suite: string;
  /** The names of its packages. */
  installed: string[];
  hostKey: string;
  loginKey: string;
  loginKeyPath: string;
}

const RECIPE = fileURLToPath(new URL('./image/', import.meta.url));
const KVM_ANSWER_MILLISECONDS = 2000;

export async function ensureImage(
  cache: Cache,
  suite: string,
  accelerator: Accelerator | undefined,
  log: Log,
): Promise<Image> {
  const entry = await cache.ensure('image', await recipeOf(suite), async (folder) => {
    await requirePrerequisites('build', suite);
    log(`Building the lab image from Debian ${suite}. This happens once and takes a few minutes.`);
    await assemble(cache.path(folder), suite);
    log('Installing its bootloader.');
    // A working KVM answers at once. The test of a broken one takes as long as this boot, so they overlap.
    const chosen = accelerator ?? chooseAccelerator(cache, folder);
    const soonest = await Promise.race([chosen, sleep<Accelerator>(KVM_ANSWER_MILLISECONDS, 'tcg', { ref: false })]);
    await Promise.all([bootOnce(cache, folder, soonest), chosen]);
  });
  const read = (file: string): Promise<string> => readFile(cache.path(entry.name, file), 'utf8');
  const packages = await read('packages.txt');
  return {
    ...entry,
    identity: await identityIn(cache.path(entry.name), suite),
    suite,
    // The lines without a version are the files of the offline repository.
    installed: packages.match(/^[^\s:]+(?=\S*\t)/gm) ?? [],
    hostKey: await read('host_key.pub'),
    loginKey: await read('login_key'),
    loginKeyPath: cache.path(entry.name, 'login_key'),
  };
}

/** Everything that an image is made from, except the Debian archive. */
export async function recipeOf(suite: string): Promise<unknown> {
  const scripts = (await readdir(RECIPE)).sort();
  return [suite, await Promise.all(scripts.map((script) => readFile(join(RECIPE, script), 'utf8')))];
}

export async function identityIn(directory: string, suite: string): Promise<string> {
  return `debian-${suite}-${digest([await recipeOf(suite), await readFile(join(directory, 'packages.txt'), 'utf8')])}`;
}

async function assemble(directory: string, suite: string): Promise<void> {
  const mode = process.getuid?.() === 0 ? 'root' : 'unshare';
  await runWithMirror(join(RECIPE, 'bootstrap.sh'), suite, [mode, directory]);
  for (const key of ['host_key', 'login_key']) {
    await runProgram('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', key], directory);
  }
  await runProgram('fakeroot', ['bash', join(RECIPE, 'disk.sh'), directory]);
}

async function bootOnce(cache: Cache, folder: string, accelerator: Accelerator): Promise<void> {
  const machine = new QemuProcess(cache.directory, accelerator, [
    ...drive('vda', `file=${folder}/root.img,format=raw`),
    ...['-kernel', `${folder}/kernel`, '-initrd', `${folder}/initrd`, '-no-reboot'],
    ...['-append', 'root=/dev/vda1 rw init=/first-boot console=ttyS0 quiet norandmaps panic=-1'],
  ]);
  await machine.waitForExit(900);
  if (!machine.output.includes('first-boot-done'))
    throw new Error(`The lab image's first boot failed:\n${machine.output}`);
  await rm(cache.path(folder, 'initrd'));
}
