import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../protocol/usage-error.js';
import { FORMATS, type FormatName, type Receipt } from './formats.js';

const headerSchema = z.object({ format: z.string(), version: z.number() });

/** Reads `<name>.json` from a folder. Null when there is no such file. */
export async function readReceipt<Name extends FormatName>(folder: string, name: Name): Promise<Receipt<Name> | null> {
  const path = join(folder, `${name}.json`);
  const damaged = (cause: string): UsageError =>
    new UsageError(`${path} ${cause}. Restore the file, or use another run folder.`);
  let data: unknown;
  try {
    data = JSON.parse(await readFile(path, 'utf8'));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return null;
    throw damaged(code ? `cannot be read (${code})` : 'is not valid JSON');
  }

  const schema = FORMATS[name];
  const { format, version } = schema.shape;
  const header = headerSchema.safeParse(data).data;
  if (header?.format !== format.value) throw damaged(`is not a ${format.value} file`);
  if (header.version > version.value) {
    throw new UsageError(
      `${path} comes from a newer boxscore: its format has version ${header.version}, ` +
        `and this one reads version ${version.value}. Update boxscore.`,
    );
  }
  const parsed = schema.safeParse(data);
  if (!parsed.success) throw damaged(`breaks its schema at ${parsed.error.issues[0]?.path.join('.')}`);
  return parsed.data as Receipt<Name>;
}
