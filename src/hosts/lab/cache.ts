import { existsSync } from 'node:fs';
import { lstat, mkdir, readdir, readFile, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Log } from '../../core/log.js';
import { UsageError } from '../../core/usage-error.js';
import { sha256 } from '../../core/util/sha256.js';
import { cacheCap } from './cache-cap.js';
import { matchesChecksums, recordChecksums } from './cache-checksums.js';
import { chooseEvictions, type StoredEntry, totalBytes } from './cache-eviction.js';
import { isLive, lock, markInUse, randomName, STALE_SECONDS, type Unlock, type Waiter } from './cache-locks.js';

/** A folder in the cache. It appears whole or not at all. If it changes, it is damaged and is made again. */
export interface CacheEntry {
  /** Relative to the cache, and safe in any command line. */
  name: string;
  /** Differs each time the entry is made, so that what is layered on it can name this very one. */
  id: string;
  /** The entries that it is layered on. A fleet's snapshot may have several. */
  parents: readonly CacheEntry[];
}

type EntryKind = 'image' | 'accelerator' | 'base' | 'packages' | 'prepared' | 'proof';

interface CacheContents {
  /** The lab's files. */
  names: string[];
  /** The names that live runs hold. */
  held: Set<string>;
}

const OUR_FILES =
  /^(image|accelerator|base|packages|prepared|proof|user)-[0-9a-f]{16}(\.partial-[0-9a-f]{16}|(\.held-\d+-\d+-[0-9a-f]{16})?\.lock)?$/;

/** The lab's files, shared by every run on this machine. */
export class Cache {
  readonly directory = resolve(
    process.env.BOXSCORE_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'boxscore'),
  );
  /** Each releases an entry that this run holds. Undefined outside `use`. */
  #marks: Set<Unlock> | undefined;
  #log: Log | undefined;
  #hasWarnedOfCap = false;
  #isOverCap = false;

  path(...names: string[]): string {
    return join(this.directory, ...names);
  }

  /** Blocks `clean` until the returned function is called. `log` is told of damage and of a cap that cannot be met. */
  async use(log?: Log): Promise<Unlock> {
    // Refuses an invalid BOXSCORE_CACHE_MAX before any work starts.
    cacheCap();
    const leave = await this.exclusively(() => lock(this.path(`user-${randomName()}`)));
    const marks = new Set<Unlock>();
    this.#marks = marks;
    this.#log = log;
    this.#hasWarnedOfCap = false;
    return async () => {
      this.#marks = undefined;
      // The last first, so that the image and the base are still held while the snapshots on them are evicted.
      for (const release of [...marks].reverse()) await release();
      await leave();
    };
  }

  /**
   * Finds the intact entry made from these inputs, or has `make` fill a folder for it while other runs wait. No run evicts it,
   * or the `parents` that it is layered on, until the user's `signal` aborts or this run's `use` ends.
   */
  async ensure(
    kind: EntryKind,
    inputs: unknown,
    make: (folder: string) => Promise<void>,
    user: Waiter = {},
    ...parents: CacheEntry[]
  ): Promise<CacheEntry> {
    const { signal } = user;
    const name = entryName(kind, inputs);
    const unmark = await this.#withCacheLock(() => markInUse(this.path(name)));
    try {
      const isNew = !(await this.isIntact(name));
      if (isNew) await this.#make(name, make, user);
      const ground = parents.map((parent) => parent.name).join(' ');
      if (ground !== '' && (await this.#readField(name, 'ground')) !== ground) {
        await this.#withCacheLock(() => writeFile(this.path(name, 'ground'), ground));
      }
      await utimes(this.path(name), new Date(), new Date());
      if (isNew) await this.trim();
      const id = await readFile(this.path(name, 'id'), 'utf8');
      await this.#keep(unmark, signal);
      return { name, id, parents };
    } catch (error) {
      await unmark();
      throw error;
    }
  }

  /** Whether the entry exists and its files are as they were made. */
  isIntact(name: string): Promise<boolean> {
    return matchesChecksums(this.path(name));
  }

  /** Whether this entry and all below it are intact, and have not been made again since they were found. */
  async isCurrent({ name, id, parents }: CacheEntry): Promise<boolean> {
    const isSame = (await this.isIntact(name)) && (await this.idOf(name)) === id;
    return isSame && (await Promise.all(parents.map((parent) => this.isCurrent(parent)))).every(Boolean);
  }

  /** Evicts until the cache is within its cap, or all that is left is in use. */
  trim(): Promise<void> {
    return this.exclusively(async ({ names, held }) => {
      const cap = cacheCap();
      const entries = names.filter((name) => !name.includes('.'));
      const stored = await Promise.all(entries.map((name) => this.#describe(name, held.has(name))));
      // Each entry that is being built is counted as large as the largest of its kind.
      const coming = [...held].filter((name) => !entries.includes(name)).map((name) => largestLike(name, stored));
      const evicted = chooseEvictions(stored, cap - totalBytes(coming));
      for (const { name } of evicted) await this.#discard(name);
      const bytes = totalBytes(stored) - totalBytes(evicted);
      this.#isOverCap = bytes + totalBytes(coming) > cap;
      if (bytes <= cap || this.#hasWarnedOfCap) return;
      this.#log?.(
        `The lab has ${Math.ceil(bytes / 1e6)} MB in use, which is more than BOXSCORE_CACHE_MAX. It keeps only what is in use, so variants will be armed again.`,
      );
      this.#hasWarnedOfCap = true;
    });
  }

  clean(): Promise<void> {
    return this.exclusively(async ({ names, held }) => {
      if (held.size > 0) throw inUseError(this);
      for (const name of names) await this.#discard(name);
    });
  }

  /** Does work while no other run changes the cache. What killed runs left is dropped first. */
  exclusively<T>(work: (contents: CacheContents) => Promise<T>): Promise<T> {
    return this.#withCacheLock(async () => work(await this.#sweep()));
  }

  /** The folder is removed afterwards, or by the next run if this one is killed. */
  async withScratchFolder(work: (folder: string) => Promise<void>): Promise<void> {
    const owner = `user-${randomName()}`;
    const folder = `${owner}.partial-${randomName()}`;
    const unmark = await this.#withCacheLock(() => markInUse(this.path(owner)));
    try {
      await mkdir(this.path(folder), { mode: 0o700 });
      await work(folder);
    } finally {
      await this.#remove(folder);
      await unmark();
    }
  }

  /** The names of the entries that are layered directly on this one. */
  async layersOn({ name }: Pick<CacheEntry, 'name'>): Promise<string[]> {
    const entries = (await readdir(this.directory)).filter((each) => OUR_FILES.test(each) && !each.includes('.'));
    const parents = await Promise.all(entries.map((each) => this.parentsOf(each)));
    return entries.filter((_, index) => parents[index]?.includes(name)).sort();
  }

  async parentsOf(name: string): Promise<string[]> {
    return (await this.#readField(name, 'ground'))?.split(' ') ?? [];
  }

  idOf(name: string): Promise<string | undefined> {
    return this.#readField(name, 'id');
  }

  /** The caller must hold the cache's lock, as it does inside `exclusively`. */
  async discardWithLayers(name: string): Promise<void> {
    for (const layer of await this.layersOn({ name })) await this.discardWithLayers(layer);
    if (existsSync(this.path(name))) await this.#discard(name);
  }

  async #make(name: string, make: (folder: string) => Promise<void>, user: Waiter): Promise<void> {
    const unlock = await lock(this.path(name), user);
    const partial = `${name}.partial-${randomName()}`;
    try {
      if (await this.isIntact(name)) return;
      if (existsSync(this.path(name))) {
        this.#log?.(`${this.path(name)} is damaged. Building it again.`);
        await this.#withCacheLock(() => this.discardWithLayers(name));
      }
      await this.trim();
      await mkdir(this.path(partial), { mode: 0o700 });
      await make(partial);
      await writeFile(this.path(partial, 'id'), randomName());
      await recordChecksums(this.path(partial));
      await rename(this.path(partial), this.path(name));
    } finally {
      await this.#remove(partial);
      await unlock();
    }
  }

  async #keep(unmark: Unlock, signal: AbortSignal | undefined): Promise<void> {
    const marks = this.#marks;
    if (!marks || signal?.aborted) return unmark();
    let releasing: Promise<void> | undefined;
    const release = (): Promise<void> => {
      signal?.removeEventListener('abort', release);
      releasing ??= unmark()
        // Only the image and the base have no signal. They stay for the next run, however small the cap.
        .then(() => (signal && this.#isOverCap ? this.trim() : undefined))
        .catch(() => {})
        .finally(() => marks.delete(release));
      return releasing;
    };
    marks.add(release);
    signal?.addEventListener('abort', release);
  }

  /** Drops what killed runs left. */
  async #sweep(): Promise<CacheContents> {
    const ours = (await readdir(this.directory)).filter((name) => OUR_FILES.test(name));
    const held = new Set<string>();
    for (const name of ours) {
      if (name.endsWith('.lock') && (await isLive(this.path(name)))) held.add(ownerOf(name));
    }
    const isDebris = (name: string): boolean => name.includes('.') && !held.has(ownerOf(name));
    for (const name of ours.filter(isDebris)) await this.#remove(name);
    return { names: ours.filter((name) => !isDebris(name)), held };
  }

  async #describe(name: string, isHeld: boolean): Promise<StoredEntry> {
    const files = await readdir(this.path(name), { recursive: true });
    const sizes = await Promise.all(files.map((file) => lstat(this.path(name, file))));
    return {
      name,
      isHeld,
      // Blocks, since the disks are sparse.
      bytes: sizes.reduce((sum, { blocks }) => sum + blocks * 512, 0),
      used: (await lstat(this.path(name))).mtimeMs,
      parents: await this.parentsOf(name),
    };
  }

  #readField(name: string, file: 'id' | 'ground'): Promise<string | undefined> {
    return readFile(this.path(name, file), 'utf8').catch((error: NodeJS.ErrnoException) =>
      error.code === 'ENOENT' ? undefined : Promise.reject(error),
    );
  }

  /** Renamed first, so that a crash cannot leave half an entry. */
  async #discard(name: string): Promise<void> {
    const partial = `${name}.partial-${randomName()}`;
    await rename(this.path(name), this.path(partial));
    await this.#remove(partial);
  }

  #remove(name: string): Promise<void> {
    return rm(this.path(name), { recursive: true, force: true });
  }

  async #withCacheLock<T>(work: () => Promise<T>): Promise<T> {
    let unlock: Unlock;
    try {
      await mkdir(this.directory, { recursive: true });
      unlock = await lock(this.path('lab-cache'));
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
}

export function inUseError({ directory }: Cache): UsageError {
  return new UsageError(
    `Another run is using the lab in ${directory}. Let it end, or wait ${STALE_SECONDS} s if it was killed.`,
  );
}

export function entryName(kind: EntryKind, inputs: unknown): string {
  return `${kind}-${digest(inputs)}`;
}

export function digest(inputs: unknown): string {
  return sha256(JSON.stringify(inputs)).slice(0, 16);
}

/** The entry that a lock or a partial folder belongs to. */
const ownerOf = (file: string): string => file.replace(/\..*/, '');

function largestLike(name: string, stored: readonly StoredEntry[]): Pick<StoredEntry, 'bytes'> {
  const kind = name.replace(/\w+$/, '');
  return { bytes: Math.max(0, ...stored.filter((other) => other.name.startsWith(kind)).map(({ bytes }) => bytes)) };
}
