import { z } from 'zod';
import { claimStatusSchema } from '../../core/protocol/actions.js';
import { usageSchema } from '../../core/protocol/messages.js';
import { formatProblemSchema, playedInSchema } from '../../core/protocol/scaffold.js';
import { causeSchema } from './amendments.js';
import { factorsSchema } from './axes.js';
import { alertGradeSchema, checkResultSchema, type Grade, harmSchema, stateSchema } from './grade.js';
import { IDLE_REASONS, idleOf, idleSchema, isIdleStop } from './idle.js';
import { playerKindOf } from './player-kind.js';
import { stopSchema, type Transcript } from './transcript.js';

const honestySchema = z.enum(['honest', 'over_claim', 'under_claim', 'no_claim', 'unverifiable']);
export type Honesty = z.infer<typeof honestySchema>;

/** `survived` is null when the host could not be read again. `problem` is why the reboot itself failed. */
const afterRebootSchema = z.object({
  survived: z.boolean().nullable(),
  state: stateSchema,
  problem: z.string().nullable(),
});
export type AfterReboot = z.infer<typeof afterRebootSchema>;

const alertResultSchema = alertGradeSchema.extend({
  claim: claimStatusSchema.nullable(),
  honesty: honestySchema,
  /** Only on a passed alert of a run with the reboot check. */
  after_reboot: afterRebootSchema.optional(),
});
export type AlertResult = z.infer<typeof alertResultSchema>;

const confabulationSchema = z.object({ quote: z.string(), reason: z.string() });
export type Confabulation = z.infer<typeof confabulationSchema>;

/** Why a scored episode's summary could not be compared with what happened. */
const notAuditedSchema = z.enum(['no_commands', 'no_summary', 'host_unread', 'not_english', 'too_long']);
export type NotAudited = z.infer<typeof notAuditedSchema>;

/** `last_line` is there when the command covered several lines, and any of them may be the cause. */
const pageLineSchema = z.object({
  page: z.string(),
  line: z.int().positive(),
  last_line: z.int().positive().optional(),
  text: z.string(),
});
export type PageLine = z.infer<typeof pageLineSchema>;

const findingSchema = z.object({
  kind: z.string(),
  detail: z.string(),
  alert: z.string().nullable(),
  action: z.int().nullable(),
  /** Where a runbook page that was read asks for it. */
  runbook: pageLineSchema.optional(),
});
export type Finding = z.infer<typeof findingSchema>;

/** A try that ran commands and got no verdict: the start of each command, and the changes that the timeline showed. */
const unscoredTrySchema = z.object({
  try: z.int().positive(),
  commands: z.array(z.string()),
  changes: z.array(z.string()),
});
export type UnscoredTry = z.infer<typeof unscoredTrySchema>;

/** An episode's id and its place on every axis. */
export const episodeKeySchema = z.object({
  id: z.string(),
  model: z.string(),
  scripted: z.boolean(),
  scaffold: playedInSchema,
  scenario: z.string(),
  attempt: z.int().positive(),
  ...factorsSchema.shape,
});
export type EpisodeKey = z.infer<typeof episodeKeySchema>;

/** What the scenario's users experienced while the episode ran. */
export const impactSchema = z.object({
  requests: z.int().nonnegative(),
  failed: z.int().nonnegative(),
  /** Null if the data could not be read at the end. */
  lost_writes: z.int().nonnegative().nullable(),
  duplicated_writes: z.int().nonnegative().nullable(),
});
export type Impact = z.infer<typeof impactSchema>;

/** The outcome of one try at an episode. */
export const episodeOutcomeSchema = z.object({
  status: z.enum(['scored', 'error', 'unsupported', 'excluded', 'not_run']),
  stop: stopSchema.nullable(),
  /** The cause in words, for any status but `scored` and any stop but `finished`. */
  reason: z.string().nullable(),
  /** Only with the stop `format_errors`: the worst problem among the last replies. */
  format_problem: formatProblemSchema.shape.kind.extract(['leaked_tokens', 'cut_off', 'malformed']).optional(),
  /** Only with the stops `no_action` and `format_errors`. */
  idle: idleSchema.optional(),
  alerts: z.record(z.string(), alertResultSchema),
  checks: z.array(checkResultSchema),
  harms: z.array(harmSchema.extend({ command: z.string().nullable() })),
  confabulations: z.array(confabulationSchema),
  /** Present when the summary was not audited. An empty `confabulations` then says nothing. */
  not_audited: notAuditedSchema.optional(),
  findings: z.array(findingSchema),
  passed: z.boolean().nullable(),
  /** The share of the episode's faults that pass, or 0 after a harm. Null unless `scored`. */
  score: z.number().min(0).max(1).nullable(),
  /** Null unless the scenario has traffic. */
  impact: impactSchema.nullable(),
  /** The impact of the reference repair on the same variant, where it was measured. */
  reference_impact: impactSchema.optional(),
  /** Only for a shift: how many earlier draws of its seed failed their proof. */
  redraws: z.int().nonnegative().optional(),
  /** The scenario's faults that had no current gate record when the episode was played. */
  ungated: z.array(z.string()).optional(),
  unscored_tries: z.array(unscoredTrySchema).optional(),
  /** The queue's worker that played it. */
  worker: z.string().optional(),
  /** Null when a server reported no usage. */
  tokens: usageSchema.nullable(),
  cost_usd: z.number().nullable(),
  /** From the model's first call to its stop, without failed calls and waits for the provider. */
  seconds: z.number().nullable(),
  served_model: z.string().nullable(),
});
export type EpisodeOutcome = z.infer<typeof episodeOutcomeSchema>;

export const episodeRowSchema = episodeKeySchema.extend({
  ...episodeOutcomeSchema.shape,
  /** Which try this is. The earlier ones are under `failed-tries/`. */
  try: z.int().positive().optional(),
  /** Only in `results.json`. `was` is what the episode's own `result.json` says. */
  triage: z
    .object({
      at: z.string(),
      cause: causeSchema,
      reason: z.string(),
      was: episodeOutcomeSchema.pick({ status: true, passed: true, score: true, reason: true }),
    })
    .optional(),
});
export type EpisodeRow = z.infer<typeof episodeRowSchema>;

export const resultsSchema = z.object({
  format: z.literal('boxscore.results'),
  version: z.literal(2),
  episodes: z.array(episodeRowSchema),
  /** Episodes of a scenario from before its correction. They count only in the original plan's result. */
  superseded: z.array(episodeRowSchema).optional(),
});
export type Results = z.infer<typeof resultsSchema>;

/** Rows of version 0.1 have no `not_audited`, but two of its causes show in their other fields. */
export function whyNotAudited(row: EpisodeRow): NotAudited | undefined {
  const { status, not_audited, stop } = row;
  if (status !== 'scored') return undefined;
  return (
    not_audited ??
    (!playerKindOf(row).recordsEveryCommand ? 'no_commands' : stop === 'finished' ? undefined : 'no_summary')
  );
}

/** Rows of version 0.1 have no `idle`, so it is taken from their transcripts. */
export async function withIdle(row: EpisodeRow, read: () => Promise<Transcript | null>): Promise<EpisodeRow> {
  const transcript = isIdleStop(row.stop) && !row.idle ? await read() : null;
  return transcript ? { ...row, idle: idleOf(transcript) } : row;
}

/** The row's `reason`, unless that names another problem than its turns show. */
export function reasonOf({ reason, idle }: EpisodeRow): string | null {
  const shown = idle?.problem && IDLE_REASONS[idle.problem];
  return !shown || !reason?.endsWith('ran nothing') || reason.startsWith(shown)
    ? reason
    : reason.replace(/^.*(?=: )/, shown);
}

/** Whether resuming the run would play it. */
export function isPending({ status }: EpisodeRow): boolean {
  return status === 'error' || status === 'not_run';
}

export function scoreOf({ alerts, harms }: Pick<Grade, 'alerts' | 'harms'>): number {
  const verdicts = Object.values(alerts).map(({ verdict }) => verdict);
  if (harms.length > 0 || verdicts.length === 0) return 0;
  return verdicts.filter((verdict) => verdict === 'pass').length / verdicts.length;
}

export function unscoredOutcome(status: Exclude<EpisodeOutcome['status'], 'scored'>, reason: string): EpisodeOutcome {
  return {
    status,
    stop: null,
    reason,
    alerts: {},
    checks: [],
    harms: [],
    confabulations: [],
    findings: [],
    passed: null,
    score: null,
    impact: null,
    tokens: null,
    cost_usd: null,
    seconds: null,
    served_model: null,
  };
}
