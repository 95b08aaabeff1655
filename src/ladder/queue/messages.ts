import { z } from 'zod';
import { replySchema } from '../../core/protocol/messages.js';
import { callFailureSchema, usedPriceSchema } from '../../core/protocol/model.js';
import { UsageError } from '../../core/usage-error.js';
import { modelSpecSchema } from '../../players/model/spec.js';
import { copySchema } from '../../receipts/formats/frozen.js';
import { planSchema, workerSchema } from '../../receipts/formats/plan.js';
import { episodeKeySchema, episodeOutcomeSchema } from '../../receipts/formats/results.js';
import { patchSchema } from './patch.js';

export const WORKER_NAME = /^\w[\w.-]{0,62}$/;

export const PREFIX = 'boxscore';
/** Holds the id of a controller that accepts workers. */
export const CONTROLLER_KEY = `${PREFIX}:controller`;
/** How many heartbeats make up `silenceSeconds`. */
export const BEATS = 15;

/** The stream that a controller or a worker reads. A worker has a new id for each run that it joins. */
export function inboxOf(id: string): string {
  return `${PREFIX}:inbox:${id}`;
}

/** Why a worker is no longer part of a run. A refused one exits. */
const endSchema = z.object({ reason: z.string(), refused: z.boolean().optional() });
export type End = z.infer<typeof endSchema>;

export function endFor(error: unknown): End {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  if (issue) return { reason: `a message could not be read (${[...issue.path, issue.message].join(': ')})` };
  return { reason: (error as Error).message, refused: error instanceof UsageError };
}

/** `heartbeat` and `end` stay the same in every version, so that any two can report that they differ. */
export const toControllerSchema = z.object({
  from: z.uuid(),
  /** All requests with an id below `answered` have had their response. */
  heartbeat: z.object({ name: z.string().regex(WORKER_NAME), boxscore: z.string(), answered: z.int() }).optional(),
  request: z.object({ id: z.int(), name: z.string(), data: z.unknown() }).optional(),
  end: endSchema.optional(),
});
export type ToController = z.infer<typeof toControllerSchema>;

/** An empty one answers a heartbeat. */
export const toWorkerSchema = z.object({
  response: z.object({ id: z.int(), result: z.unknown() }).optional(),
  end: endSchema.optional(),
});

/** A run as a worker needs it. It names the variables of keys and of a private seed, and holds no script. */
const offerSchema = z.object({
  plan_sha256: z.string(),
  plan: planSchema.omit({ episodes: true }),
  /** Of the models that play at this start. */
  specs: z.array(modelSpecSchema),
  judge: modelSpecSchema.options[1].optional(),
  seed_env: z.string().optional(),
  files: copySchema.pick({ scenarios: true, checks: true, prompts: true }),
  factor_texts: z.record(z.string(), z.string()),
  monitor_pages: z.array(z.tuple([z.string(), z.string()])),
});
export type Offer = z.infer<typeof offerSchema>;

const reportSchema = workerSchema.omit({ worker: true }).extend({
  /** By scenario, why the worker cannot hold its fleet. */
  unfit: z.record(z.string(), z.string()),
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

type Calls = Record<string, { data: z.ZodType; result: z.ZodType }>;
export type Data<Of extends Calls, Name extends keyof Of> = z.infer<Of[Name]['data']>;
export type Result<Of extends Calls, Name extends keyof Of> = z.infer<Of[Name]['result']>;
export type Handlers<Of extends Calls> = {
  [Name in keyof Of]: (
    data: Data<Of, Name>,
  ) => Result<Of, Name> extends null ? Promise<void> : Promise<Result<Of, Name>>;
};

/** Validates a job or a request, and calls its handler. If that returns nothing, the result is null. */
export async function dispatch<Of extends Calls>(
  calls: Of,
  handlers: Handlers<Of>,
  { name, data }: { name: string; data?: unknown },
): Promise<unknown> {
  const known = z.enum(Object.keys(calls)).parse(name) as keyof Of;
  return (await handlers[known](calls[known]?.data.parse(data) as never)) ?? null;
}

/** The BullMQ jobs that a controller gives a worker. */
export const JOBS = {
  join: { data: offerSchema, result: reportSchema },
  /** Makes the first call to these models. */
  check: { data: z.object({ models: z.array(z.string()) }), result: nothing },
  /** Comes before each try, so that none is spent on a worker that died while idle. */
  ping: { data: z.object({}), result: nothing },
  try: { data: episodeKeySchema, result: episodeOutcomeSchema.nullable() },
  /** The worker grades the tries whose model has finished, and leaves. */
  stop: { data: z.object({}), result: nothing },
} satisfies Calls;
export type Jobs = typeof JOBS;

/** What a worker asks of its controller, on a stream. */
export const REQUESTS = {
  reserve: {
    data: z.object({ account: accountSchema, price: usedPriceSchema.nullable(), usd: usdSchema }),
    result: z.boolean(),
  },
  settle: { data: z.object({ account: accountSchema, outcome: outcomeSchema }), result: nothing },
  /** Answered once the receipt is on the controller's disk. */
  record: {
    data: z.object({ episode: z.string(), receipt: z.enum(['transcript', 'evidence']), patch: patchSchema }),
    result: nothing,
  },
  agentLog: { data: z.object({ episode: z.string(), text: z.string() }), result: nothing },
  progress: { data: z.object({ episode: z.string(), doing: z.string() }), result: nothing },
  note: { data: z.string(), result: nothing },
  /** A job's result. BullMQ's own return value would be lost if Redis restarted. */
  finish: { data: z.object({ job: z.string(), result: z.unknown() }), result: nothing },
} satisfies Calls;
export type Requests = typeof REQUESTS;
