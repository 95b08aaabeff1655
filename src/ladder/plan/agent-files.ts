import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { lstat, readdir, readlink, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../core/usage-error.js';
import { sha256OfChunks } from '../../core/util/sha256.js';

const MAX_FILES = 100_000;
/** These change while the agent stays the same. */
const NOT_HASHED = ['.git', '__pycache__'];

/** Hashes the names and contents of an agent's files. Run folders among them are listed, and not hashed. */
export async function scanMounts(mounts: readonly string[]): Promise<{ hash: string; runFolders: string[] }> {
  const listing = createHash('sha256');
  const runFolders: string[] = [];
  let files = 0;

  async function scan(path: string, name: string): Promise<void> {
    if (++files > MAX_FILES) throw new Error(`the mounts have more than ${MAX_FILES} files`);
    const stats = await lstat(path);
    if (stats.isSymbolicLink()) listing.update(`${name}\0link\0${await readlink(path)}\0`);
    else if (stats.isFile()) listing.update(`${name}\0${await sha256OfChunks(createReadStream(path))}\0`);
    else if (existsSync(join(path, 'run.json')) && existsSync(join(path, 'results.json'))) runFolders.push(path);
    else if (stats.isDirectory()) {
      const children = (await readdir(path)).filter((child) => !NOT_HASHED.includes(child)).sort();
      for (const child of children) await scan(join(path, child), `${name}/${child}`);
    }
  }

  for (const [index, path] of mounts.entries()) {
    await scan(await realpath(path), String(index)).catch(({ message }: Error) => {
      throw new UsageError(`The agent's mount ${path} cannot be read (${message}). Mount only the agent's own files.`);
    });
  }
  return { hash: listing.digest('hex'), runFolders };
}
