import { z } from 'zod';
import { actionSchema } from '../../core/protocol/actions.js';
import { answerSchema, replySchema, toolDefinitionSchema } from '../../core/protocol/messages.js';
import { callFailureSchema } from '../../core/protocol/model.js';
import { formatProblemSchema, playedInSchema } from '../../core/protocol/scaffold.js';
import { judgementSchema } from './statements.js';

export const stopSchema = z.enum([
  'finished',
  'no_action',
  'format_errors',
  'refusal',
  'context_overflow',
  'turn_limit',
  'time_limit',
  'cost_limit',
  'host_lost',
]);
export type Stop = z.infer<typeof stopSchema>;

export const limitsSchema = z.object({
  turns: z.int().positive(),
  command_seconds: z.number().positive(),
  episode_seconds: z.number().positive(),
  cost_usd: z.number().positive().nullable(),
});
export type Limits = z.infer<typeof limitsSchema>;

const stepOutcomeSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('command'),
    ending: z.enum(['exited', 'timed_out', 'link_lost']),
    exit: z.number().nullable(),
    output: z.string(),
  }),
  z.object({ kind: z.literal('response'), status: z.number().nullable(), body: z.string() }),
  z.object({ kind: z.literal('page'), found: z.boolean(), text: z.string() }),
  z.object({ kind: z.literal('skipped'), reason: z.string() }),
  z.object({ kind: z.literal('finished') }),
]);
export type StepOutcome = z.infer<typeof stepOutcomeSchema>;

const stepSchema = z.object({
  /** Counts actions across the episode from 0. Timeline readings and harms refer to it. */
  index: z.int(),
  action: actionSchema,
  outcome: stepOutcomeSchema,
  /** In a shift: the alerts that arrived with this step's result, and what the player was told. */
  page: z.object({ alerts: z.array(z.string()), text: z.string() }).optional(),
  started_ms: z.number(),
  seconds: z.number(),
});
export type Step = z.infer<typeof stepSchema>;

const turnSchema = z.object({
  started_ms: z.number(),
  /** Calls of this turn that brought no reply. */
  failures: z.array(callFailureSchema),
  reply: replySchema.nullable(),
  reply_seconds: z.number(),
  cost_usd: z.number().nullable(),
  problem: formatProblemSchema.nullable(),
  steps: z.array(stepSchema),
  answer: answerSchema.nullable(),
  /** An agent's call for a title or a summary. It is paid for, but does not count against the limit on turns. */
  side_call: z.literal(true).optional(),
});
export type Turn = z.infer<typeof turnSchema>;

/** What the user's own monitor showed. It is a witness, so it is no part of the evidence. */
const monitorViewSchema = z.object({
  /** By alert id: the monitor's names for it, whether it fired before the model began, and whether it fires at the end. */
  alerts: z.record(
    z.string(),
    z.object({ names: z.array(z.string()), fired: z.boolean(), firing: z.boolean().nullable() }),
  ),
  fire_wait_seconds: z.number(),
  /** Null when the monitor was not asked at the end. */
  clear_wait_seconds: z.number().nullable(),
  /** Why it could not be read at the end. */
  problem: z.string().nullable(),
});
export type MonitorView = z.infer<typeof monitorViewSchema>;

/** History is append-only, so request n is `settings`, `system`, `tools`, `task` and each earlier reply and answer. */
export const transcriptSchema = z.object({
  format: z.literal('boxscore.transcript'),
  version: z.literal(2),
  model: z.string(),
  scripted: z.boolean(),
  scaffold: playedInSchema,
  settings: z.record(z.string(), z.unknown()),
  system: z.string(),
  tools: z.array(toolDefinitionSchema),
  task: z.string(),
  turns: z.array(turnSchema),
  /** Every request that the monitor got with the episode's key. */
  monitor_requests: z.array(z.object({ at_ms: z.number(), method: z.string(), path: z.string(), status: z.number() })),
  /** Absent with the built-in monitor. */
  monitor: monitorViewSchema.optional(),
  stop: stopSchema.nullable(),
  /** Only in a run with a judge, and only when there was a summary to read. */
  judgement: judgementSchema.optional(),
});
export type Transcript = z.infer<typeof transcriptSchema>;
export type MonitorRequest = Transcript['monitor_requests'][number];

/** Every action of the episode with its outcome, in order. */
export function stepsOf({ turns }: Transcript): Step[] {
  return turns.flatMap(({ steps }) => steps);
}

/** A turn that begins now. */
export function newTurn(): Turn {
  return {
    started_ms: Date.now(),
    failures: [],
    reply: null,
    reply_seconds: 0,
    cost_usd: null,
    problem: null,
    steps: [],
    answer: null,
  };
}
