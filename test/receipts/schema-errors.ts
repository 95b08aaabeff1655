import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Ajv } from 'ajv';

/** Holds every JSON file of a run folder to its published schema. Gives the errors by path, null for none. */
export async function schemaErrors(folder: string) {
  const errors: Record<string, unknown> = {};
  for (const path of (await readdir(folder, { recursive: true })).filter((name) => name.endsWith('.json'))) {
    const name = path.includes('/gates/') ? 'gate' : basename(path, '.json');
    const published = new URL(`../../schemas/${name}.schema.json`, import.meta.url);
    const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(await readFile(published, 'utf8')));
    validate(JSON.parse(await readFile(join(folder, path), 'utf8')));
    errors[path] = validate.errors;
  }
  return errors;
}
