import { createReadStream, createWriteStream, rmSync } from 'node:fs';
import { access, constants, readdir, rename, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { DEFAULT_SYSTEM, SYSTEMS } from '../../../core/systems.js';
import { UsageError } from '../../../core/usage-error.js';
import { sha256, sha256OfChunks } from '../../../core/util/sha256.js';
import { VERSION } from '../../../core/version.js';
import { requestedAccelerator } from '../accelerator.js';
import type { BuildOptions } from '../build.js';
import { Cache } from '../cache.js';
import { randomName } from '../cache-locks.js';
import { ensureImage, type Image } from '../image.js';
import { fetchPackages } from '../packages/added-packages.js';
import { requirePrerequisites } from '../prerequisites.js';
import { dataIn, type FileExtent } from '../sparse-file.js';
import {
  type CarriedLab,
  type ExportedFile,
  FORMAT,
  IMAGE_FILES,
  type LabManifest,
  MANIFEST,
  MANIFEST_SUM,
  memberName,
} from './manifest.js';

export interface ExportImageOptions extends BuildOptions {
  signal?: AbortSignal;
}

/** Writes the image, building it if need be, with those sets of packages and all others that were fetched for it. */
export async function exportImage(
  path: string,
  packages: readonly (readonly string[])[],
  { accelerator, system = DEFAULT_SYSTEM, log = () => {}, signal }: ExportImageOptions = {},
): Promise<CarriedLab> {
  await requireWritable(path);
  await requirePrerequisites('run');
  const cache = new Cache();
  const leave = await cache.use(log);
  try {
    const image = await ensureImage(cache, SYSTEMS[system].suite, await requestedAccelerator(accelerator), log);
    for (const names of packages) await fetchPackages(image, names, log);
    const added: string[] = [];
    for (const name of await cache.layersOn(image)) {
      if (name.startsWith('packages-') && (await cache.isIntact(name))) added.push(name);
    }
    log('Packing the image.');
    await save(await pack(cache, image, added), path, signal);
    return { identity: image.identity, packageSets: added.length };
  } finally {
    await leave();
  }
}

async function requireWritable(path: string): Promise<void> {
  const refusal = (why: string): UsageError => new UsageError(`${path} cannot be written: ${why}. Name another file.`);
  const earlier = await stat(path).catch(() => undefined);
  if (path.endsWith('/') || path === '' || earlier?.isFile() === false) throw refusal('it is not a plain file');
  await access(`${dirname(path)}/`, constants.W_OK).catch(({ message }: Error) => Promise.reject(refusal(message)));
}

async function pack(cache: Cache, image: Image, added: readonly string[]): Promise<ZipFile> {
  const describe = async (name: string, names: readonly string[]): Promise<{ name: string; files: ExportedFile[] }> => {
    const files: ExportedFile[] = [];
    for (const file of names) files.push({ name: file, ...(await partsOf(cache.path(name, file))) });
    return { name, files };
  };
  const contents = { image: await describe(image.name, IMAGE_FILES), packages: [] as LabManifest['packages'] };
  for (const name of added) {
    const debs = await readdir(cache.path(name, 'debs'));
    contents.packages.push(await describe(name, ['id', ...debs.map((deb) => `debs/${deb}`)]));
  }
  const { suite, identity } = image;
  const manifest = JSON.stringify({ ...FORMAT, boxscore: VERSION, suite, identity, ...contents }, null, 2);

  const zip = new ZipFile();
  const fail = (error: Error): void => void (zip.outputStream as Readable).destroy(error);
  zip.on('error', fail);
  zip.addBuffer(Buffer.from(manifest), MANIFEST);
  zip.addBuffer(Buffer.from(sha256(manifest)), MANIFEST_SUM);
  // The fastest level, since a disk is hundreds of megabytes.
  const options = { mode: 0o100600, compressionLevel: 1 };
  for (const entry of [contents.image, ...contents.packages]) {
    for (const { name, parts } of entry.files) {
      for (const part of parts) {
        zip.addReadStreamLazy(memberName(entry.name, name, part.start), options, (give) =>
          give(null, read(cache.path(entry.name, name), part).on('error', fail)),
        );
      }
    }
  }
  zip.end();
  return zip;
}

async function partsOf(path: string): Promise<Omit<ExportedFile, 'name'>> {
  const { size } = await stat(path);
  const parts: ExportedFile['parts'] = [];
  for (const extent of path.endsWith('.img') ? await dataIn(path) : [{ start: 0, bytes: size }]) {
    parts.push({ ...extent, sha256: await sha256OfChunks(read(path, extent)) });
  }
  return { bytes: size, parts };
}

function read(path: string, { start, bytes }: FileExtent): Readable {
  if (bytes === 0) return Readable.from([]);
  return createReadStream(path, { start, end: start + bytes - 1, highWaterMark: 2 ** 20 });
}

/** The file appears whole or not at all, and only its owner can read the keys in it. */
async function save(zip: ZipFile, path: string, signal: AbortSignal | undefined): Promise<void> {
  const partial = `${path}.partial-${randomName()}`;
  // At once, since the process may not wait for us after a stop.
  const discard = (): void => rmSync(partial, { force: true });
  signal?.throwIfAborted();
  signal?.addEventListener('abort', discard);
  try {
    await pipeline(zip.outputStream, createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true }), { signal });
    await rename(partial, path);
  } finally {
    signal?.removeEventListener('abort', discard);
    discard();
  }
}
