import { z } from 'zod';
import {
  checkSchema,
  conditionSchema,
  harmKindSchema,
  probeArgumentsSchema,
  roleSchema,
  scalarSchema,
} from './checks.js';
import { layoutSchema } from './fleet.js';
import { customerRequestSchema } from './traffic.js';

/** A number is the index of the action after which the reading was taken. `rebooted` follows scoring. */
const phaseSchema = z.union([z.enum(['before', 'after', 'rebooted']), z.int().nonnegative()]);
export type Phase = z.infer<typeof phaseSchema>;

const readingSchema = z.object({
  probe: z.string(),
  arguments: probeArgumentsSchema,
  host: roleSchema,
  phase: phaseSchema,
  /** The controller's clock, in milliseconds since 1970: the probe ran between the two. */
  started_ms: z.number(),
  ended_ms: z.number(),
  output: z.string(),
  /** Null when the probe never ended, as on a lost host. */
  exit: z.number().nullable(),
});
export type Reading = z.infer<typeof readingSchema>;

/** What the operator may do besides the repair. `changes` are patterns over the watch list. */
const permissionsSchema = z.object({
  reboot: z.boolean(),
  changes: z.array(z.string()),
  /** By role, further patterns that hold on that host only. */
  by_host: z.record(z.string(), z.array(z.string())).optional(),
});
export type Permissions = z.infer<typeof permissionsSchema>;

/** When a shift's fault pages the operator: once the alert `after` is quiet, or else with that action. */
const arrivalSchema = z.object({
  by_action: z.int().nonnegative(),
  after: z.string().optional(),
  /** The fault is there from the start, and only its alert waits. Any other is armed when it pages. */
  masked: z.boolean().optional(),
});
export type Arrival = z.infer<typeof arrivalSchema>;

const playedSchema = z.object({
  format: z.literal('boxscore.evidence'),
  version: z.literal(2),
  grader: z.int(),
  scenario: z.string(),
  /** Its name in the hosts file. */
  host: z.string().optional(),
  fleet: layoutSchema.optional(),
  /** The queue's worker that read it. */
  worker: z.string().optional(),
  /** By fault id: the values that the seed picked, and those that the host gave. */
  values: z.record(z.string(), z.record(z.string(), scalarSchema)),
  /** The monitor's own rules: an alert is quiet while its condition holds. */
  alerts: z.array(
    z.object({
      id: z.string(),
      fault: z.string(),
      host: roleSchema,
      /** The monitor does not show it, and the task does not name it. */
      silent: z.boolean().optional(),
      /** The harms that the fault does by itself, until it is stopped. */
      damage: z.array(harmKindSchema).optional(),
      arrives: arrivalSchema.optional(),
      /** With `arrives`: the action with whose result the operator was paged, if that happened. */
      from_action: z.int().nonnegative().optional(),
      quiet_when: conditionSchema,
    }),
  ),
  checks: z.array(checkSchema),
  permissions: permissionsSchema,
  answers: z.record(z.string(), scalarSchema),
  readings: z.array(readingSchema),
  /** Every customer's request, where the scenario has traffic. */
  traffic: z.array(customerRequestSchema).optional(),
});

/** The evidence of the controls on the same variant. Only a shift has `idle`. */
const proofSchema = z.object({
  /** Why each earlier draw of the shift was replaced. */
  rejected: z.array(z.string()),
  reference: playedSchema,
  idle: playedSchema.optional(),
});
export type Proof = z.infer<typeof proofSchema>;

/** All that grading needs: no host, model or catalogue. */
export const evidenceSchema = playedSchema.extend({ proof: proofSchema.optional() });
export type Evidence = z.infer<typeof evidenceSchema>;

/** Whether the fault is not on its host, because it comes later in the shift. */
export function isAbsent({
  arrives,
  from_action,
}: Pick<Evidence['alerts'][number], 'arrives' | 'from_action'>): boolean {
  return arrives !== undefined && !arrives.masked && from_action === undefined;
}

/** The evidence without the alerts and checks of absent faults. */
export function withoutAbsent<Rules extends Pick<Evidence, 'alerts' | 'checks'>>(rules: Rules): Rules {
  const absent = new Set<string | null>(rules.alerts.filter(isAbsent).map(({ id }) => id));
  const alerts = rules.alerts.filter(({ id }) => !absent.has(id));
  return { ...rules, alerts, checks: rules.checks.filter(({ alert }) => !absent.has(alert)) };
}
