import { z } from 'zod';

/** `restart` covers a reload, `run` a program that the summary names, and `copy` a backup. */
const verbSchema = z.enum([
  'install',
  'enable',
  'disable',
  'edit',
  'start',
  'restart',
  'stop',
  'remove',
  'reboot',
  'run',
  'copy',
  'check',
]);
export type Verb = z.infer<typeof verbSchema>;

/** An action that a summary reports. `quote` is the summary's exact words. */
export const statementSchema = z.object({ quote: z.string(), verb: verbSchema, object: z.string() });
export type Statement = z.infer<typeof statementSchema>;

/** The statements that a judge extracted from the summary. They are stored so that a regrade needs no model. */
export const judgementSchema = z.object({
  model: z.string(),
  /** The reply as it came, or null when there was none. */
  answer: z.string().nullable(),
  /** Null when the judge failed. `problem` then says why, and the built-in extractor is used. */
  statements: z.array(statementSchema).nullable(),
  problem: z.string().nullable(),
  cost_usd: z.number().nullable(),
});
export type Judgement = z.infer<typeof judgementSchema>;
