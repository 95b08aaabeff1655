import { z } from 'zod';
import { plannedScenarioSchema } from './planned.js';

export const causeSchema = z.enum(['model', 'task', 'grader', 'infrastructure']);
export type Cause = z.infer<typeof causeSchema>;

export const EXCLUDING_CAUSES: readonly Cause[] = ['task', 'grader', 'infrastructure'];

const dated = z.object({ at: z.string() });

/** A decision on some episodes, or on a whole scenario at one revision. The latest decision applies. */
const triageSchema = dated.extend({
  kind: z.literal('triage'),
  cause: causeSchema,
  reason: z.string(),
  episodes: z.array(z.string()),
  scenario: plannedScenarioSchema.pick({ id: true, revision: true }).optional(),
});
export type Triage = z.infer<typeof triageSchema>;

/** An amendment that changes the plan stores enough to undo it. */
export const amendmentSchema = z.discriminatedUnion('kind', [
  dated.extend({
    kind: z.enum(['budget', 'concurrency', 'hosts', 'machine', 'code']),
    was: z.string(),
    now: z.string(),
  }),
  dated.extend({ kind: z.literal('models'), added: z.array(z.string()) }),
  dated.extend({ kind: z.enum(['attempts', 'fire_seconds']), was: z.number(), now: z.number() }),
  dated.extend({ kind: z.literal('correction'), was: plannedScenarioSchema, now: plannedScenarioSchema }),
  triageSchema,
]);
export type Amendment = z.infer<typeof amendmentSchema>;
