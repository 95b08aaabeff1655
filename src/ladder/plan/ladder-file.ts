import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { describeIssue, likeliestProblem } from '../../core/files/schema-problems.js';
import { oneOrMany, readYamlFile } from '../../core/files/yaml-file.js';
import { systemSchema } from '../../core/systems.js';
import { UsageError } from '../../core/usage-error.js';
import { monitorEntrySchema } from '../../episode/monitor/entry.js';
import { modelEntrySchema } from '../../players/model/entry.js';
import { withPathsFrom } from '../../players/model/local/settings.js';
import { byFactor, FACTORS, isUserValue } from '../../receipts/formats/axes.js';
import { aboutSchema, unknownBillsSchema } from '../../receipts/formats/frozen.js';
import { agentEntrySchema } from './agent-entry.js';
import { ladderModelSchema, splitModel } from './ladder-model.js';

/** Node's timers overflow after 24 days, and no repair needs more than one. */
const secondsSchema = z.number().positive().max(86_400);

export const ladderSchema = z.strictObject({
  models: someOf(ladderModelSchema).optional(),
  scenarios: someOf(z.string().trim().min(1)).optional(),
  scaffolds: someOf(z.string().trim().min(1)).optional(),
  agents: z.record(z.string(), agentEntrySchema).optional(),
  sandbox: z.boolean().optional(),
  ...byFactor(() => someOf(z.string().trim().min(1)).optional()),
  attempts: z.int().positive().optional(),
  seed: z.union([z.string().min(1), z.number()]).optional(),
  seed_env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'not the name of a variable. Export the seed in one, and name that here.')
    .optional(),
  system: systemSchema.optional(),
  tries: z.int().positive().max(10).optional(),
  provider_concurrency: z.record(z.string(), z.int().positive()).optional(),
  limits: z
    .strictObject({
      turns: z.int().positive(),
      command_seconds: secondsSchema,
      episode_seconds: secondsSchema,
      cost_usd: z.number().positive().nullable(),
    })
    .partial()
    .optional(),
  max_cost_usd: z
    .union([z.number().nonnegative(), z.literal('none')], 'write an amount in USD, such as 2.50, or none.')
    .optional(),
  unknown_bills: unknownBillsSchema.optional(),
  judge: modelEntrySchema.optional(),
  reboot_check: z.boolean().optional(),
  find_level: z.boolean().optional(),
  monitor: monitorEntrySchema.optional(),
  packs: someOf(z.string().min(1)).optional(),
  note: z.string().trim().optional(),
  baseline: z.boolean().optional(),
  label: aboutSchema.shape.label,
  conflicts: oneOrMany(z.string().trim().min(1)).optional(),
});
export type Ladder = z.infer<typeof ladderSchema>;

const fileSchema = ladderSchema
  // An empty file would otherwise run the controls in place of the ladder that was meant.
  .refine((ladder) => Object.keys(ladder).length > 0, 'the ladder is empty. Name its models, or run without a file.')
  // A program may give these as numbers. In a file they are read as text, or 007 would become 7.
  .superRefine(({ seed, monitor }, context) => {
    const requireText = (input: unknown, ...path: string[]): void => {
      if (input !== undefined && typeof input !== 'string')
        context.addIssue({ code: 'invalid_type', expected: 'string', input, path });
    };
    requireText(seed, 'seed');
    for (const [label, value] of Object.entries(monitor?.match ?? {})) requireText(value, 'monitor', 'match', label);
  });

/** Reads a ladder, if there is a file, and applies the overrides to it. */
export async function loadLadder(path: string | undefined, overrides: Ladder = {}): Promise<Ladder> {
  const file = path === undefined ? {} : withAbsolutePaths(await readYamlFile(path, fileSchema), dirname(path));
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  // A bare name picks the file's entry of that name, with its address and price.
  const models = overrides.models?.map(
    (name) => file.models?.find((entry) => typeof entry !== 'string' && entry.id === name) ?? name,
  );
  // Either seed flag replaces both of the file's keys.
  if (overrides.seed !== undefined) delete file.seed_env;
  if (overrides.seed_env !== undefined) delete file.seed;
  const judge = [file.judge, ...(file.models ?? []).map((model) => splitModel(model).entry)].find(
    (entry) => typeof entry === 'object' && entry.id === overrides.judge,
  );
  return { ...file, ...given, ...(judge && { judge }), models: models ?? file.models };
}

function withAbsolutePaths(file: Ladder, folder: string): Ladder {
  if (file.packs) file.packs = file.packs.map((pack) => resolve(folder, pack));
  for (const factor of FACTORS.filter((each) => file[each]))
    file[factor] = file[factor]?.map((entry) => (isUserValue(factor, entry) ? resolve(folder, entry) : entry));
  for (const agent of Object.values(file.agents ?? {})) agent.cwd = resolve(folder, agent.cwd ?? '.');
  if (file.monitor?.docs) file.monitor.docs = resolve(folder, file.monitor.docs);
  if (file.models) file.models = file.models.map((entry) => withPathsFrom(folder, entry));
  if (file.judge) file.judge = withPathsFrom(folder, file.judge);
  return file;
}

/** Checks a ladder that came from a program or from flags. */
export function validateLadder(ladder: Ladder): Ladder {
  const parsed = ladderSchema.safeParse(ladder, { error: describeIssue });
  if (parsed.success) return parsed.data;
  const { path, message } = likeliestProblem(parsed.error.issues);
  throw new UsageError(`${path.filter((step) => typeof step === 'string').join('.') || 'The ladder'}: ${message}`);
}

function someOf<T>(schema: z.ZodType<T>): z.ZodType<T[]> {
  return oneOrMany(schema).refine((items) => items.length > 0, 'the list is empty. Name one, or remove the key.');
}
