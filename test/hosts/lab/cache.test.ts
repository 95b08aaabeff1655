import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm, stat, truncate, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, it, vi } from 'vitest';
import { UsageError } from '../../../src/core/usage-error.js';
import { Semaphore } from '../../../src/core/util/semaphore.js';
import { CoreClaim } from '../../../src/hosts/core-claim.js';
import { cleanLab } from '../../../src/hosts/lab/build.js';
import { Cache, digest } from '../../../src/hosts/lab/cache.js';

let cache: Cache;
beforeEach(async () => {
  vi.stubEnv('BOXSCORE_CACHE', await mkdtemp(join(tmpdir(), 'cache, with spaces ')));
  cache = new Cache();
  return () => rm(cache.directory, { recursive: true });
});

it('makes an entry once when two runs want it at once', async () => {
  const make = vi.fn(async () => {});
  const [first, second] = await Promise.all([cache.ensure('base', 1, make), new Cache().ensure('base', 1, make)]);
  expect(first).toEqual(second);
  expect(make).toHaveBeenCalledOnce();
});

it('lends the core of a lease that waits for an entry which another is making', async () => {
  const cores = new Semaphore(1);
  const core = new CoreClaim(cores, new AbortController().signal);
  let waiting: Promise<unknown> | undefined;
  const made = await cache.ensure('base', 1, async () => {
    waiting = core.hold(() => cache.ensure('base', 1, () => Promise.reject(new Error('made twice')), { core }));
    // The only core is the waiting lease's, until it lends it.
    (await cores.acquire(1))();
  });
  expect(await waiting).toEqual(made);
});

it('leaves nothing of an entry that failed', async () => {
  await expect(cache.ensure('base', 1, () => Promise.reject(new Error('broken')))).rejects.toThrow('broken');
  expect(await readdir(cache.directory)).toEqual([]);
});

it('takes over the lock of a run that was killed', async () => {
  const lock = cache.path(`base-${digest(1)}.lock`);
  await mkdir(lock);
  await utimes(lock, 0, 0);
  const { name } = await cache.ensure('base', 1, async () => {});
  expect(await readdir(cache.directory)).toEqual([name]);
});

const fill = async (folder: string) => {
  await writeFile(cache.path(folder, 'memory'), 'saved memory');
  await mkdir(cache.path(folder, 'debs'));
  await writeFile(cache.path(folder, 'debs/a.deb'), 'a package');
};
/** Keeps the size and the modification time. */
const corrupt = async (path: string) => {
  const { mtime, size } = await stat(path);
  // A file's change time has the resolution of the kernel's tick.
  await sleep(20);
  await writeFile(path, 'x'.repeat(size));
  await utimes(path, mtime, mtime);
};

it.each([
  ['memory', (path: string) => truncate(path, 3)],
  ['memory', corrupt],
  ['memory', rm],
  ['debs/a.deb', corrupt],
  ['id', rm],
  ['checksums.json', corrupt],
  ['checksums.json', rm],
])('makes an entry again, and drops what is layered on it, when %s is damaged (%#)', async (file, damage) => {
  const base = await cache.ensure('base', 1, fill);
  const layer = await cache.ensure('prepared', [base.id], fill, undefined, base);
  expect(await cache.isCurrent(layer)).toBe(true);
  await damage(cache.path(base.name, file));
  expect(await cache.isCurrent(layer)).toBe(false);

  const make = vi.fn(fill);
  const [rebuilt, same] = await Promise.all([cache.ensure('base', 1, make), new Cache().ensure('base', 1, make)]);
  expect(make).toHaveBeenCalledOnce();
  expect(same).toEqual(rebuilt);
  expect(await readFile(cache.path(rebuilt.name, 'memory'), 'utf8')).toBe('saved memory');
  expect(await readdir(cache.directory)).toEqual([rebuilt.name]);
  expect(await cache.isCurrent(base)).toBe(false);
});

it('keeps an entry whose files were only copied', async () => {
  const first = await cache.ensure('base', 1, fill);
  await rename(cache.path(first.name), cache.path('original'));
  await cp(cache.path('original'), cache.path(first.name), { recursive: true });
  expect(await cache.ensure('base', 1, fill)).toEqual(first);
});

it('refuses to clean while in use, and then removes only its own files', async () => {
  await writeFile(cache.path('image-of-my-cat'), '');
  const leave = await cache.use();
  await cache.ensure('image', 1, async () => {});
  await expect(cleanLab()).rejects.toThrow(UsageError);
  await leave();
  await cleanLab();
  expect(await readdir(cache.directory)).toEqual(['image-of-my-cat']);
});
