import { mkdir } from 'node:fs/promises';
import type { Log } from '../../../core/log.js';
import { UsageError } from '../../../core/usage-error.js';
import { Cache } from '../../../hosts/lab/cache.js';
import { lock } from '../../../hosts/lab/cache-locks.js';

export interface InstallOptions {
  log?: Log;
  signal?: AbortSignal;
}

/** Calls `work` with a locked path in the cache. `lab clean` does not delete these large files. */
export async function inStore<T>(
  name: string,
  { signal }: InstallOptions,
  work: (path: string) => Promise<T>,
): Promise<T> {
  const folder = new Cache().path('models');
  const path = `${folder}/${name}`;
  const unlock = await mkdir(folder, { recursive: true })
    .then(() => lock(path, { signal }))
    .catch((error: Error) => {
      signal?.throwIfAborted();
      throw new UsageError(`Cannot write to the cache: ${error.message}. Set BOXSCORE_CACHE to a folder of your own.`);
    });
  return work(path).finally(unlock);
}
