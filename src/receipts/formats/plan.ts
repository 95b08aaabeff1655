import { z } from 'zod';
import { playedInSchema } from '../../core/protocol/scaffold.js';
import { systemSchema } from '../../core/systems.js';
import { amendmentSchema } from './amendments.js';
import { planFactorsSchema } from './axes.js';
import { scalarSchema } from './checks.js';
import { aboutSchema, checkoutSchema, copySchema, frozenSchema, machineSchema } from './frozen.js';
import { plannedAgentSchema, plannedModelSchema, plannedScenarioSchema } from './planned.js';
import { episodeKeySchema, episodeRowSchema } from './results.js';
import { type Limits, limitsSchema } from './transcript.js';

export const monitorKindSchema = z.enum(['api', 'alertmanager']);

/** The ladder's `monitor` with every default filled in. It names a key's variable, never a key. */
const monitorSettingsSchema = z.object({
  kind: monitorKindSchema,
  url: z.string(),
  key_env: z.string().optional(),
  key_header: z.string(),
  key_prefix: z.string(),
  docs: z.string().optional(),
  /** The hash of the pages' names and text. */
  docs_sha256: z.string().optional(),
  refused_write: z.string().optional(),
  allowed_read: z.string().optional(),
  alerts: z
    .object({
      path: z.string(),
      list: z.string().optional(),
      name: z.string(),
      where: z.record(z.string(), scalarSchema).optional(),
    })
    .optional(),
  match: z.record(z.string(), scalarSchema).optional(),
  /** From the monitor's name for an alert to ours. */
  names: z.record(z.string(), z.string()),
  fire_seconds: z.number(),
  clear_seconds: z.number(),
  agent: z.object({ units: z.array(z.string()), port: z.int().optional() }).optional(),
});
export type MonitorSettings = z.infer<typeof monitorSettingsSchema>;

/** All that decides what is measured. It changes only by an amendment. */
export const planSchema = z.object({
  models: z.array(plannedModelSchema),
  scenarios: z.array(plannedScenarioSchema),
  scaffolds: z.array(playedInSchema),
  /** By name, those of the scaffolds that are agents. */
  agents: z.record(z.string(), plannedAgentSchema).optional(),
  ...planFactorsSchema.shape,
  attempts: z.int().positive(),
  /** For a private seed, `sha256:` and its hash. */
  seed: z.string(),
  private_seed: z.boolean().optional(),
  /** Of the lab's VMs. */
  system: systemSchema.optional(),
  limits: limitsSchema,
  reboot_check: z.boolean().optional(),
  /** A model plays the next level of shifts only if it has passed at least this share at the last. */
  find_level: z.object({ climb_at: z.number() }).optional(),
  /** The model that extracts reported actions from summaries, if one was asked for. */
  judge: plannedModelSchema.pick({ id: true, settings: true, local: true }).optional(),
  /** Absent with the built-in monitor. */
  monitor: monitorSettingsSchema.optional(),
  episodes: z.array(episodeKeySchema),
});
export type Plan = z.infer<typeof planSchema>;

export function limitsOf({ scenarios, limits }: Plan, scenario: string): Limits {
  return scenarios.find(({ id }) => id === scenario)?.limits ?? limits;
}

/** A worker that a start accepted from its queue. */
export const workerSchema = z.object({
  worker: z.string(),
  ...checkoutSchema.shape,
  machine: machineSchema,
  hosts: z.string(),
  concurrency: z.int().positive(),
});
export type WorkerRecord = z.infer<typeof workerSchema>;

/** What may differ each time that a run is started or resumed. */
const startSchema = z.object({
  at: z.string(),
  ...checkoutSchema.shape,
  machine: machineSchema,
  /** The lab image's hash, or the user's hosts. */
  hosts: z.string(),
  concurrency: z.int().positive(),
  /** Episodes at once, by provider. */
  provider_concurrency: z.record(z.string(), z.int().positive()),
  max_cost_usd: z.number().nullable(),
  /** The models that `--only` selected. */
  only: z.array(z.string()).optional(),
  /** Only with a queue, and then `machine` is the controller's. */
  workers: z.array(workerSchema).optional(),
  /** By model: why its remaining episodes got no try. */
  passed_over: z.record(z.string(), z.string()).optional(),
});
export type Start = z.infer<typeof startSchema>;

const costCapSchema = z.object({
  /** Null for no cap. */
  usd: z.number().nullable(),
  /** The ladder's `max_cost_usd` when it last had one, so that an edit to it can be noticed. */
  in_ladder: z.union([z.number(), z.literal('none')]).optional(),
});
export type CostCap = z.infer<typeof costCapSchema>;

export const runSchema = z.object({
  format: z.literal('boxscore.run'),
  version: z.literal(2),
  created_at: z.string(),
  about: aboutSchema.optional(),
  /** The hash of the original plan. */
  plan_sha256: z.string(),
  frozen: frozenSchema,
  /** Oldest first. */
  amendments: z.array(amendmentSchema),
  /** The plan with its amendments. `originalPlan` undoes them. */
  plan: planSchema,
  /** One for the original plan, and one for each amended plan. */
  copies: z.array(copySchema),
  starts: z.array(startSchema),
  /** The cap that applies until the user changes it. */
  cost_cap: costCapSchema.optional(),
});
export type Run = z.infer<typeof runSchema>;

/** How one try came out. Once this is on disk the try is over, whatever happens to the run. */
export const trySchema = z.object({
  format: z.literal('boxscore.try'),
  version: z.literal(2),
  number: z.int().positive(),
  started_at: z.string(),
  ended_at: z.string(),
  episode: episodeRowSchema,
});
export type Try = z.infer<typeof trySchema>;
