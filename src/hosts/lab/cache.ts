import { createHash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { UsageError } from '../../protocol/usage-error.js';

/** A folder in the cache. It appears whole or not at all, and never changes. */
export interface Entry {
  /** Relative to the cache, and safe in any command line. */
  name: string;
  /** Differs each time the entry is made, so that what is layered on it can name this very one. */
  id: string;
}

type Kind = 'image' | 'accelerator' | 'base' | 'packages' | 'prepared';

const OUR_FILES = /^(image|accelerator|base|packages|prepared|user)-[0-9a-f]{16}(\.partial-[0-9a-f]{16}|\.lock)?$/;
const STALE_SECONDS = 20;
export const PREPARED_KEPT = 40;
// Losing a lock, as a suspended laptop does, can waste work but cannot damage an entry.
const LOCKING = { realpath: false, stale: STALE_SECONDS * 1000, update: 2000, onCompromised: (): void => {} };

/** The lab's files, shared by every run on this machine. */
export class Cache {
  readonly directory = resolve(
    process.env.BOXSCORE_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'boxscore'),
  );

  path(...names: string[]): string {
    return join(this.directory, ...names);
  }

  /** Keeps `clean` away until the returned function is called. */
  use(): Promise<() => Promise<void>> {
    return this.#administer(async () => {
      if (!(await this.#isInUse())) await this.#prune();
      return this.#lock(`user-${randomName()}`);
    });
  }

  /** Finds the entry made from these inputs, or has `make` fill a folder for it while other runs wait. */
  async ensure(
    kind: Kind,
    inputs: unknown,
    make: (folder: string) => Promise<void>,
    signal?: AbortSignal,
  ): Promise<Entry> {
    const name = `${kind}-${digest(inputs)}`;
    if (!existsSync(this.path(name))) {
      const unlock = await this.#lock(name, signal);
      const partial = `${name}.partial-${randomName()}`;
      try {
        if (!existsSync(this.path(name))) {
          await mkdir(this.path(partial), { mode: 0o700 });
          await make(partial);
          await writeFile(this.path(partial, 'id'), randomName());
          await rename(this.path(partial), this.path(name));
        }
      } finally {
        await this.#remove([partial]);
        await unlock();
      }
    }
    await utimes(this.path(name), new Date(), new Date());
    return { name, id: await readFile(this.path(name, 'id'), 'utf8') };
  }

  clean(): Promise<void> {
    return this.#administer(async () => {
      if (await this.#isInUse()) {
        throw new UsageError(
          `Another run is using the lab in ${this.directory}. Let it end, or wait ${STALE_SECONDS} s if it was killed.`,
        );
      }
      await this.#remove(await this.#ours());
    });
  }

  /** Drops what killed runs left, and the prepared snapshots that have gone unused the longest. */
  async #prune(): Promise<void> {
    const names = await this.#ours();
    const prepared = await Promise.all(
      names
        .filter((name) => /^prepared-\w+$/.test(name))
        .map(async (name) => ({ name, used: (await stat(this.path(name))).mtimeMs })),
    );
    const old = prepared.sort((a, b) => b.used - a.used).slice(PREPARED_KEPT);
    await this.#remove([...names.filter((name) => name.includes('.')), ...old.map(({ name }) => name)]);
  }

  async #isInUse(): Promise<boolean> {
    const users = (await this.#ours()).filter((name) => name.startsWith('user-'));
    const alive = await Promise.all(users.map((name) => lockfile.check(this.path(name.replace('.lock', '')), LOCKING)));
    return alive.includes(true);
  }

  async #ours(): Promise<string[]> {
    return (await readdir(this.directory)).filter((name) => OUR_FILES.test(name));
  }

  async #remove(names: string[]): Promise<void> {
    for (const name of names) await rm(this.path(name), { recursive: true, force: true });
  }

  async #administer<T>(work: () => Promise<T>): Promise<T> {
    let unlock: () => Promise<void>;
    try {
      await mkdir(this.directory, { recursive: true });
      unlock = await this.#lock('lab-cache');
    } catch (error) {
      throw new UsageError(
        `Cannot write to the lab's cache: ${(error as Error).message}. Set BOXSCORE_CACHE to a folder of your own.`,
      );
    }
    try {
      return await work();
    } finally {
      await unlock();
    }
  }

  async #lock(name: string, signal?: AbortSignal): Promise<() => Promise<void>> {
    for (;;) {
      try {
        const unlock = await lockfile.lock(this.path(name), LOCKING);
        return () => unlock().catch(() => {});
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
        await sleep(200);
        signal?.throwIfAborted();
      }
    }
  }
}

export function digest(inputs: unknown): string {
  return createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 16);
}

const randomName = (): string => randomBytes(8).toString('hex');
