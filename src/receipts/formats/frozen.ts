import { z } from 'zod';

/** The author's description of the ladder. */
export const aboutSchema = z.object({
  note: z.string().optional(),
  baseline: z.boolean().optional(),
  label: z.enum(['development', 'held-out']).optional(),
  conflicts: z.array(z.string()).optional(),
});
export type About = z.infer<typeof aboutSchema>;

/** The state of boxscore's own checkout. An installed package has no commit. */
export const checkoutSchema = z.object({ commit: z.string().nullable(), changed_paths: z.array(z.string()) });
export type Checkout = z.infer<typeof checkoutSchema>;

export const machineSchema = z.object({
  system: z.string(),
  cpu: z.string(),
  cores: z.int(),
  memory_gib: z.number(),
  node: z.string(),
});
export type Machine = z.infer<typeof machineSchema>;

export const unknownBillsSchema = z.enum(['retry', 'freeze']);
export type UnknownBills = z.infer<typeof unknownBillsSchema>;

const rulesSchema = z.object({
  /** The limits on retrying a model call after a transient failure. */
  call_retries: z.record(z.string(), z.number()),
  /** What follows a transient failure whose bill is unknown. Version 0.1 does not have it, and always froze. */
  unknown_bills: unknownBillsSchema.optional(),
  /** The most tries that one start gives an episode. */
  tries: z.int().positive(),
  /** The one status that gets another try. */
  retried: z.literal('error'),
  /** The harms for which a killed try is scored. */
  lasting_harms: z.array(z.string()),
  /** The causes for which triage takes an episode out of the score. */
  excluding_causes: z.array(z.string()),
});

/** What is the same on every machine. With the plan and `about`, it makes the plan's hash. */
export const methodSchema = z.object({
  boxscore: z.string(),
  /** The hash of the grader's version and the harm probes. A fault's own checks are in its scenario's hash. */
  checks_sha256: z.string(),
  prompts_sha256: z.string(),
  rules: rulesSchema,
});
export type Method = z.infer<typeof methodSchema>;

export const frozenSchema = methodSchema.extend({
  ...checkoutSchema.shape,
  /** The lab image's hash, or the user's hosts. Null until hosts were first opened. */
  image: z.string().nullable(),
  machine: machineSchema,
  /** Reproduces the original plan, from the run folder. */
  command: z.string(),
});
export type Frozen = z.infer<typeof frozenSchema>;

/** SHA-256 by path. */
const fileHashesSchema = z.record(z.string(), z.string());
export type FileHashes = z.infer<typeof fileHashesSchema>;

/** The files that a plan was made from, kept in the run folder. Paths are relative to `folder`. */
export const copySchema = z.object({
  folder: z.string(),
  /** The plan's hash when the copy was made. */
  plan_sha256: z.string(),
  command: z.string(),
  /** `listingHash` of each of these three gives the hash that the run records. */
  scenarios: z.record(z.string(), fileHashesSchema),
  checks: fileHashesSchema,
  prompts: fileHashesSchema,
  /** The ladder, gate records, the user's runbooks and a monitor's pages. */
  others: fileHashesSchema,
});
export type Copy = z.infer<typeof copySchema>;
