import { closeSync, fsync, ftruncateSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';

// These run several times a turn. Handing a call to another thread costs more than the call, unless it waits for the disk.
const flush = promisify(fsync);
const lastWrites = new Map<string, Promise<void>>();

/** A reader finds the old content or the new, even after a power cut. Writes to one path keep their order. */
export async function replaceFile(path: string, content: string | Buffer): Promise<void> {
  const write = (): Promise<void> => writeAndRename(path, content);
  const writing = lastWrites.get(path)?.then(write, write) ?? write();
  lastWrites.set(path, writing);
  try {
    await writing;
  } finally {
    if (lastWrites.get(path) === writing) lastWrites.delete(path);
  }
}

/** Cuts the file to that many bytes and adds the content, so it is safe to repeat. */
export async function writeFrom(path: string, bytes: number, content: string | Buffer): Promise<void> {
  const file = openSync(path, 'a');
  try {
    ftruncateSync(file, bytes);
    writeFileSync(file, content);
    await flush(file);
  } finally {
    closeSync(file);
  }
}

async function writeAndRename(path: string, content: string | Buffer): Promise<void> {
  const partial = `${path}.${process.pid}`;
  try {
    await writeFrom(partial, 0, content);
    renameSync(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
    throw error;
  }
}
