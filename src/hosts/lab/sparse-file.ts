import { open } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { runProgram } from './programs.js';

export interface FileExtent {
  start: number;
  bytes: number;
}

const BLOCK = 2 ** 20;
const ZEROS = Buffer.alloc(BLOCK);

/** The parts of a file that are not holes. */
export async function dataIn(path: string): Promise<FileExtent[]> {
  const map = await runProgram('qemu-img', ['map', '--force-share', '--output=json', '-f', 'raw', path]);
  const extents: { start: number; length: number; zero: boolean }[] = JSON.parse(map);
  return extents.filter(({ zero }) => !zero).map(({ start, length }) => ({ start, bytes: length }));
}

/**
 * CRC-32 of the size, and of each block that is not all zeros with its number. So it is the same for a copy without
 * holes, and the gigabytes of holes in a disk need not pass through the page cache.
 */
export async function checksumOf(path: string): Promise<number> {
  const file = await open(path);
  try {
    const { size, blocks } = await file.stat();
    const extents = size - blocks * 512 > BLOCK ? await dataIn(path) : [{ start: 0, bytes: size }];
    const buffer = Buffer.allocUnsafe(BLOCK);
    let checksum = crc32(String(size));
    let index = 0;
    for (const { start, bytes } of extents) {
      for (index = Math.max(index, Math.floor(start / BLOCK)); index * BLOCK < start + bytes; index++) {
        const { bytesRead } = await file.read(buffer, 0, BLOCK, index * BLOCK);
        const block = buffer.subarray(0, bytesRead);
        if (!block.equals(ZEROS.subarray(0, bytesRead))) checksum = crc32(block, crc32(String(index), checksum));
      }
    }
    return checksum;
  } finally {
    await file.close();
  }
}
