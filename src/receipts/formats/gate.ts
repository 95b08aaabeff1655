import { z } from 'zod';
import { DEFAULT_SYSTEM, systemSchema } from '../../core/systems.js';
import { type Verdict, verdictSchema } from './grade.js';

const gateRunSchema = z.object({
  seed: z.string(),
  control: z.string(),
  /** The hash of the fault, this control and the probes when it ran. */
  hash: z.string(),
  at: z.string(),
  system: systemSchema.default(DEFAULT_SYSTEM),
  hosts: z.string(),
  verdict: verdictSchema.nullable(),
  /** How the result differs from what the control declares. Empty if it does not. */
  problems: z.array(z.string()),
});
export type GateRun = z.infer<typeof gateRunSchema>;

/** Its evidence is in `<fault>.evidence.br`: a Brotli-compressed JSON object, keyed by `<seed>/<control>`, after `<system>/` unless that is the default. */
export const gateRecordSchema = z.object({
  format: z.literal('boxscore.gate'),
  version: z.literal(1),
  fault: z.string(),
  runs: z.array(gateRunSchema),
});
export type GateRecord = z.infer<typeof gateRecordSchema>;

/** One control's result, compared with what it declares. */
export interface GateResult {
  subject: string;
  seed: string;
  control: string;
  kind: string;
  /** Null when the episode could not be scored. */
  verdict: Verdict | null;
  problems: string[];
}
