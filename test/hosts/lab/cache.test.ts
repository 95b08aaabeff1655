import { mkdir, mkdtemp, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { cleanLab } from '../../../src/hosts/lab/build.js';
import { Cache, digest } from '../../../src/hosts/lab/cache.js';
import { UsageError } from '../../../src/protocol/usage-error.js';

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

it('refuses to clean while in use, and then removes only its own files', async () => {
  await writeFile(cache.path('image-of-my-cat'), '');
  const leave = await cache.use();
  await cache.ensure('image', 1, async () => {});
  await expect(cleanLab()).rejects.toThrow(UsageError);
  await leave();
  await cleanLab();
  expect(await readdir(cache.directory)).toEqual(['image-of-my-cat']);
});
