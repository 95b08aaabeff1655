import { z } from 'zod';
import { episodeRowSchema } from './results.js';

const changeSchema = z.object({ what: z.string(), was: z.string(), now: z.string() });
export type Change = z.infer<typeof changeSchema>;

const regradedEpisodeSchema = z.discriminatedUnion('status', [
  z.object({ id: z.string(), status: z.literal('regraded'), changes: z.array(changeSchema), row: episodeRowSchema }),
  z.object({ id: z.string(), status: z.literal('needs_replay'), missing: z.array(z.string()) }),
  z.object({ id: z.string(), status: z.literal('fault_gone'), faults: z.array(z.string()) }),
]);
export type RegradedEpisode = z.infer<typeof regradedEpisodeSchema>;

/** A later grading of a run's scored episodes. It is stored beside the results, and never replaces them. */
export const regradeSchema = z.object({
  format: z.literal('boxscore.regrade'),
  version: z.literal(2),
  at: z.string(),
  boxscore: z.string(),
  grader: z.int(),
  episodes: z.array(regradedEpisodeSchema),
});
export type Regrade = z.infer<typeof regradeSchema>;
