import { readFileSync } from 'node:fs';
import { sha256OfChunks } from '../../basics/sha256.js';
import type { Contents } from '../contents/contents.js';

const EARLIER = readFileSync(new URL('./earlier-schemas.txt', import.meta.url), 'utf8').split('\n');

/** A format can gain a field without a new version, and a bundle keeps the schemas of its day. */
export async function isEarlierSchema(contents: Contents, name: string): Promise<boolean> {
  return name.startsWith('schemas/') && EARLIER.includes(`${await sha256OfChunks(contents.stream(name))}  ${name}`);
}
