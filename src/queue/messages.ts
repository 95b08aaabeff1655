import { z } from 'zod';
import { modelSpecSchema } from '../models/spec.js';
import { replySchema } from '../protocol/messages.js';
import { callFailureSchema, usedPriceSchema } from '../protocol/model.js';
import { copySchema } from '../records/frozen.js';
import { planSchema, workerSchema } from '../records/plan.js';
import { episodeKeySchema, episodeOutcomeSchema } from '../records/results.js';
import type { Table } from './calls.js';
import { patchSchema } from './patch.js';

export const WORKER_NAME = /^\w[\w.-]{0,62}$/;

/** An idle worker's word in the lobby. It is the same in every version. */
export const helloSchema = z.object({ from: z.uuid(), name: z.string().regex(WORKER_NAME), boxscore: z.string() });
export type Hello = z.infer<typeof helloSchema>;

const pagesSchema = z.array(z.tuple([z.string(), z.string()]));

/** A run as a worker needs it. It names the variables of keys and of a private seed, and holds no script. */
const offerSchema = z.object({
  plan_sha256: z.string(),
  plan: planSchema.omit({ episodes: true }),
  /** Of the models that play at this start. */
  specs: z.array(modelSpecSchema),
  judge: modelSpecSchema.options[1].optional(),
  seed_env: z.string().optional(),
  files: copySchema.pick({ scenarios: true, checks: true, prompts: true }),
  guidances: z.array(z.tuple([z.string(), pagesSchema.nullable()])),
  monitor_pages: pagesSchema,
});
export type Offer = z.infer<typeof offerSchema>;

const reportSchema = workerSchema.omit({ worker: true }).extend({
  /** By id: a local model's server and weights. */
  local: z.record(z.string(), z.record(z.string(), z.unknown())),
});
export type Report = z.infer<typeof reportSchema>;

const usdSchema = z.number().nonnegative().nullable();
const accountSchema = z.union([
  z.object({ purpose: z.enum(['episode', 'judge']), episode: z.string() }),
  z.object({ purpose: z.literal('check'), model: z.string() }),
]);
export type AccountName = z.infer<typeof accountSchema>;

const outcomeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('reply'), reply: replySchema, costUsd: usdSchema }),
  z.object({ kind: z.literal('failure'), failure: callFailureSchema }),
]);
const nothing = z.null();

/** What a controller asks of a worker. */
export const WORKER_CALLS = {
  join: { given: offerSchema, answer: reportSchema },
  /** Makes the first call to these models. */
  check: { given: z.array(z.string()), answer: nothing },
  /** Comes before each try, so that none is spent on a worker that died idle. */
  ping: { given: nothing, answer: nothing },
  play: { given: episodeKeySchema, answer: episodeOutcomeSchema.nullable() },
} satisfies Table;
export type WorkerCalls = typeof WORKER_CALLS;

/** What a worker asks of its controller. */
export const CONTROLLER_CALLS = {
  reserve: {
    given: z.object({ account: accountSchema, price: usedPriceSchema.nullable(), usd: usdSchema }),
    answer: z.boolean(),
  },
  settle: { given: z.object({ account: accountSchema, outcome: outcomeSchema }), answer: nothing },
  /** Answered once the receipt is on the controller's disk. */
  record: {
    given: z.object({ episode: z.string(), receipt: z.enum(['transcript', 'evidence']), patch: patchSchema }),
    answer: nothing,
  },
  doing: { given: z.object({ episode: z.string(), doing: z.string() }), answer: nothing },
  note: { given: z.string(), answer: nothing },
} satisfies Table;
export type ControllerCalls = typeof CONTROLLER_CALLS;
