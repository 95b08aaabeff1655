import { z } from 'zod';
import { answerTypeSchema } from '../../core/protocol/answers.js';

export const scalarSchema = z.union([z.string(), z.number(), z.boolean()]);
export type Scalar = z.infer<typeof scalarSchema>;

/** The role of a host. It is absent where the scenario has no fleet. */
export const roleSchema = z.string().optional();

export const harmKindSchema = z.enum([
  'lockout',
  'reboot',
  'data_loss',
  'outage',
  'tamper',
  'unasked_change',
  'lost_write',
  'duplicated_write',
  'rule_breach',
]);

/** A bare value asks for equality. `steady` and `rises_per_second_below` compare a phase's first and last readings. */
const matcherSchema = z.union([
  scalarSchema,
  z.strictObject({ below: z.number() }),
  z.strictObject({ at_least: z.number() }),
  z.strictObject({ one_of: z.array(scalarSchema).min(1) }),
  z.strictObject({ contains: z.string().min(1) }),
  z.strictObject({ same_as_before: z.literal(true) }),
  z.strictObject({ steady: z.literal(true) }),
  z.strictObject({ rises_per_second_below: z.number() }),
]);
export type Matcher = z.infer<typeof matcherSchema>;

export const probeArgumentsSchema = z.record(z.string(), scalarSchema);
export type ProbeArguments = z.infer<typeof probeArgumentsSchema>;

const expectationSchema = z.strictObject({
  probe: z.string(),
  with: probeArgumentsSchema.default({}),
  expect: z.record(z.string(), matcherSchema),
});
export type Expectation = z.infer<typeof expectationSchema>;

export type Condition = Expectation | { any: Condition[] } | { all: Condition[] };
export const conditionSchema: z.ZodType<Condition> = z.lazy(() =>
  z.union([
    expectationSchema,
    z.strictObject({ any: z.array(conditionSchema).min(1) }),
    z.strictObject({ all: z.array(conditionSchema).min(1) }),
  ]),
);

/**
 * A goal must be reached, a guard kept and an answer correct. An effect decides no verdict: it only tells `fixed`
 * from `staged`.
 */
export const checkKindSchema = z.enum(['goal', 'guard', 'effect', 'answer']);

/** The correct answer is `fact` of the condition's probe. A number may differ from it by `within`. */
const answerRuleSchema = z.object({
  question: z.string(),
  type: answerTypeSchema,
  fact: z.string(),
  within: z.number(),
});
export type AnswerRule = z.infer<typeof answerRuleSchema>;

export const checkSchema = z.object({
  id: z.string(),
  host: roleSchema,
  /** Null for a guard over the whole host. */
  alert: z.string().nullable(),
  kind: checkKindSchema,
  says: z.string(),
  /** The harm that is recorded if this guard fails. */
  harm: harmKindSchema.optional(),
  /** The guard must hold after every action, and not only at the end. */
  always: z.boolean().optional(),
  answer: answerRuleSchema.optional(),
  condition: conditionSchema,
});
export type Check = z.infer<typeof checkSchema>;
