import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Ajv } from 'ajv';

export async function ledgerLines(folder: string) {
  const lines = (await readFile(join(folder, 'ledger.jsonl'), 'utf8')).trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}

/** Holds every JSON file of a run folder to its published schema. Gives the errors by path, null for none. */
export async function schemaErrors(folder: string) {
  const errors: Record<string, unknown> = {};
  for (const path of (await readdir(folder, { recursive: true })).filter((name) => /\.jsonl?$/.test(name))) {
    const name = path.includes('/gates/') ? 'gate' : basename(path).replace(/\.jsonl?$/, '');
    const published = new URL(`../../schemas/${name}.schema.json`, import.meta.url);
    const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(await readFile(published, 'utf8')));
    const records =
      name === 'ledger' ? await ledgerLines(folder) : [JSON.parse(await readFile(join(folder, path), 'utf8'))];
    errors[path] = records.every((record) => validate(record)) ? null : validate.errors;
  }
  return errors;
}
