import { mkdir, readdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UsageError } from '../../../core/usage-error.js';
import { VERSION } from '../../../core/version.js';
import type { BuildOptions } from '../build.js';
import { Cache, entryName, inUseError } from '../cache.js';
import { recordChecksums } from '../cache-checksums.js';
import { ensureImage, identityIn, recipeOf } from '../image.js';
import { LabFile } from './lab-file.js';
import type { CarriedLab } from './manifest.js';

/** Makes an exported image this machine's. The cache changes only once all of the file has been checked. */
export async function importLab(path: string, { log = () => {} }: Pick<BuildOptions, 'log'> = {}): Promise<CarriedLab> {
  const file = await LabFile.open(path);
  const cache = new Cache();
  let leave: (() => Promise<void>) | undefined;
  try {
    const { boxscore, suite, identity, image, packages } = await file.readManifest();
    if (image.name !== entryName('image', await recipeOf(suite))) {
      throw new UsageError(
        `${path} holds an image from another recipe: boxscore ${boxscore} wrote it, and this is another build (${VERSION}). Nothing was imported. Install the same boxscore on both machines.`,
      );
    }
    leave = await cache.use(log);
    log('Unpacking and checking the image.');
    await cache.withScratchFolder(async (folder) => {
      for (const entry of [image, ...packages]) {
        for (const exported of entry.files) {
          const target = cache.path(folder, entry.name, exported.name);
          await mkdir(dirname(target), { recursive: true, mode: 0o700 });
          await file.unpack(entry.name, exported, target);
        }
      }
      for (const { name } of packages) await writeFile(cache.path(folder, name, 'ground'), image.name);
      if ((await identityIn(cache.path(folder, image.name), suite)) !== identity) {
        throw file.damaged(`its image is not ${identity}`);
      }
      await adopt(cache, folder);
    });
    // Marks the image as in use, so that the trim cannot evict it.
    await ensureImage(cache, suite, undefined, log);
    await cache.trim();
    return { identity, packageSets: packages.length };
  } finally {
    file.close();
    await leave?.();
  }
}

/**
 * Moves the entries in `folder` into the cache. An entry that is already there is kept. One that is damaged, or is a
 * different build under the same name, is replaced and loses its layers, unless a run is using it.
 */
async function adopt(cache: Cache, folder: string): Promise<void> {
  const names = (await readdir(cache.path(folder))).sort();
  for (const name of names) await recordChecksums(cache.path(folder, name));
  await cache.exclusively(async ({ held }) => {
    const arriving: string[] = [];
    for (const name of names) {
      const isSameBuild = (await cache.idOf(name)) === (await cache.idOf(join(folder, name)));
      if (isSameBuild && (await cache.isIntact(name))) continue;
      // A run holds its packages through their image.
      if ([name, ...(await cache.parentsOf(name))].some((each) => held.has(each))) throw inUseError(cache);
      arriving.push(name);
    }
    for (const name of arriving) await cache.discardWithLayers(name);
    for (const name of arriving) await rename(cache.path(folder, name), cache.path(name));
  });
}
