import { readFileSync, statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { checksumOf } from './sparse-file.js';

const CHECKSUMS_FILE = 'checksums.json';

const checksumsSchema = z.object({
  /** CRC-32 by path. */
  files: z.record(z.string(), z.number()),
  /** The `stampOf` the files when they last matched. */
  verified: z.string(),
});
type Checksums = z.infer<typeof checksumsSchema>;

export async function recordChecksums(folder: string): Promise<void> {
  const names = (await readdir(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
    // `ground` names the entry's parent, and is rewritten whenever it is wrong.
    .filter((name) => name !== 'ground' && !name.startsWith(CHECKSUMS_FILE));
  const verified = stampOf(folder, names);
  const files: Checksums['files'] = {};
  for (const name of names) files[name] = await checksumOf(join(folder, name));
  await write(folder, { files, verified });
}

/** Reads the files only if their stamp has changed, so it usually costs one `stat` for each. */
export async function matchesChecksums(folder: string): Promise<boolean> {
  try {
    const { files, verified } = checksumsSchema.parse(JSON.parse(await readFile(join(folder, CHECKSUMS_FILE), 'utf8')));
    const stamp = stampOf(folder, Object.keys(files));
    if (stamp === verified) return true;
    for (const [name, checksum] of Object.entries(files)) {
      if ((await checksumOf(join(folder, name))) !== checksum) return false;
    }
    // On a full disk the next check just reads them again.
    await write(folder, { files, verified: stamp }).catch(() => {});
    return true;
  } catch (error) {
    // A lack of file descriptors or memory says nothing about the files.
    if (['EMFILE', 'ENFILE', 'ENOMEM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return false;
  }
}

/** Returns a function that tells whether any of these files has been written to, replaced or removed since. */
export function watchFiles(paths: readonly string[]): () => boolean {
  const state = (): string =>
    paths
      .map((path) => statSync(path, { throwIfNoEntry: false }))
      .map((stats) => [stats?.ino, stats?.size, stats?.mtimeMs])
      .join();
  const before = state();
  return () => state() !== before;
}

/** Any write changes it. A power cut or a bad disk leaves no trace in a file's times, so each boot and day does too. */
function stampOf(folder: string, names: readonly string[]): string {
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  const files = names.toSorted().map((name) => statSync(join(folder, name)));
  return [boot, new Date().toDateString(), ...files.map(({ ino, size, ctimeMs }) => [ino, size, ctimeMs])].join(' ');
}

function write(folder: string, checksums: Checksums): Promise<void> {
  return writeFileAtomic(join(folder, CHECKSUMS_FILE), JSON.stringify(checksums));
}
