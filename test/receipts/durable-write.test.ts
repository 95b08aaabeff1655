import { mkdir, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceFile } from '../../src/receipts/durable-write.js';
import { scratchFolder } from '../scratch-folder.js';

test('of writes to one file that overlap, the last one asked for stays', async () => {
  const folder = await scratchFolder();
  const path = join(folder, 'evidence.json');
  await Promise.all([replaceFile(path, 'x'.repeat(5e6)), replaceFile(path, 'second'), replaceFile(path, 'last')]);
  expect([await readFile(path, 'utf8'), await readdir(folder)]).toEqual(['last', ['evidence.json']]);
});

test('a write that fails leaves nothing behind', async () => {
  const folder = await scratchFolder();
  await mkdir(join(folder, 'taken'));
  await expect(replaceFile(join(folder, 'taken'), 'text')).rejects.toMatchObject({ code: 'EISDIR' });
  expect(await readdir(folder)).toEqual(['taken']);
});
