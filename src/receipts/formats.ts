import { z } from 'zod';
import { evidenceSchema } from '../records/evidence.js';
import { gateRecordSchema } from '../records/gate.js';
import { runSchema, spendingSchema, trySchema } from '../records/plan.js';
import { regradeSchema } from '../records/regrade.js';
import { resultsSchema } from '../records/results.js';
import { transcriptSchema } from '../records/transcript.js';

/** Every JSON file of a run folder, by its name without `.json`. */
export const FORMATS = {
  run: runSchema,
  results: resultsSchema,
  spending: spendingSchema,
  transcript: transcriptSchema,
  evidence: evidenceSchema,
  result: trySchema,
  regrade: regradeSchema,
} as const;
export type FormatName = keyof typeof FORMATS;
export type Receipt<Name extends FormatName> = z.infer<(typeof FORMATS)[Name]>;

/** The content of `schemas/`, by file name. Unknown keys are allowed, so a format can gain one without a new version. */
export function publishedSchemas(): Record<string, string> {
  return Object.fromEntries(
    Object.entries({ ...FORMATS, gate: gateRecordSchema }).map(([name, schema]) => {
      const title = `${schema.shape.format.value}, version ${schema.shape.version.value}`;
      const published = { title, ...z.toJSONSchema(schema, { target: 'draft-7', io: 'input' }) };
      return [`${name}.schema.json`, `${JSON.stringify(published, null, 2)}\n`];
    }),
  );
}
