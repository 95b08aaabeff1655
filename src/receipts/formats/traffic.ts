import { z } from 'zod';

/** A number is the index of an action. `peak` and `soak` follow the rehearsal. */
const trafficPhaseSchema = z.union([z.enum(['before', 'peak', 'soak']), z.int().nonnegative()]);
export type TrafficPhase = z.infer<typeof trafficPhaseSchema>;

const requestKindSchema = z.enum(['browse', 'cart', 'order', 'status']);
export type RequestKind = z.infer<typeof requestKindSchema>;

/** One customer's request, as the controller saw it. */
export const customerRequestSchema = z.object({
  phase: trafficPhaseSchema,
  /** Sent while that action's command ran, and not in the fixed batch that follows it. */
  during: z.literal(true).optional(),
  kind: requestKindSchema,
  /** The role of the host that it was sent to. */
  host: z.string(),
  /** What a `cart` or an `order` writes, or a `status` reads. */
  ref: z.string().optional(),
  /** The controller's clock, in milliseconds since 1970. */
  started_ms: z.number(),
  /** The HTTP status, or 0 for no answer. */
  status: z.int(),
  /** The answer was the right one. A write with such an answer is acknowledged. */
  ok: z.boolean(),
});
export type CustomerRequest = z.infer<typeof customerRequestSchema>;
