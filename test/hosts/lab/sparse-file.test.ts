import { open, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checksumOf, dataIn } from '../../../src/hosts/lab/sparse-file.js';
import { scratchFolder } from '../../scratch-folder.js';

const SIZE = 8 * 2 ** 20 + 100;

async function sparseFile(path: string, places: number[], size = SIZE) {
  const file = await open(path, 'w');
  await file.truncate(size);
  for (const place of places) await file.write('x', place);
  await file.close();
  return path;
}

test('the checksum is that of a copy without holes, and changes with any byte or the size', async () => {
  const folder = await scratchFolder();
  const place = fc.oneof(fc.nat(SIZE - 1), fc.constantFrom(0, 2 ** 20 - 1, 2 ** 20, SIZE - 1));
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(place, { minLength: 1, maxLength: 5 }), async (places) => {
      const path = await sparseFile(join(folder, 'sparse'), places);
      expect((await dataIn(path)).reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThan(SIZE / 2);
      const checksum = await checksumOf(path);
      await writeFile(join(folder, 'copy'), await readFile(path));
      expect(await checksumOf(join(folder, 'copy'))).toBe(checksum);
      expect(await checksumOf(await sparseFile(path, places.slice(1)))).not.toBe(checksum);
      expect(await checksumOf(await sparseFile(path, places, SIZE + 1))).not.toBe(checksum);
    }),
    { seed: 1, numRuns: 15 },
  );
});

test('data that has moved by a whole block changes the checksum', async () => {
  const path = join(await scratchFolder(), 'sparse');
  const checksum = await checksumOf(await sparseFile(path, [5]));
  expect(await checksumOf(await sparseFile(path, [2 ** 20 + 5]))).not.toBe(checksum);
});
