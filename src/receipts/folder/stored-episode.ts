import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../core/usage-error.js';
import type { Evidence } from '../formats/evidence.js';
import { gatherRow } from '../formats/gather.js';
import type { Run } from '../formats/plan.js';
import { type EpisodeKey, type EpisodeRow, unscoredOutcome, withIdle } from '../formats/results.js';
import type { Transcript } from '../formats/transcript.js';
import { isLive, liveRow } from './live-run.js';
import { readReceipt } from './read-receipt.js';

/** All that one try has left so far. A file that it has not written is null. */
export interface StoredEpisode {
  row: EpisodeRow;
  superseded: boolean;
  transcript: Transcript | null;
  evidence: Evidence | null;
  agentLog: string | null;
}

const NO_RESULT = unscoredOutcome('not_run', 'This try was stopped before it had a result.');

/** Reads the latest try, or the one with that number. It reads no other episode, and takes no lock. */
export async function readStoredEpisode(
  folder: string,
  run: Run,
  key: EpisodeKey,
  number?: number,
): Promise<StoredEpisode> {
  const earlier = join(folder, 'failed-tries', key.id, String(number));
  const isEarlier = number !== undefined && existsSync(earlier);
  const path = isEarlier ? earlier : join(folder, 'episodes', key.id);
  // The result is written last, so the files that are read after it are at least as new.
  const result = await readReceipt(path, 'result');
  const stored = result && (await withIdle(result.episode, () => readReceipt(path, 'transcript')));
  if (number !== undefined && !isEarlier && stored?.try !== number)
    throw new UsageError(`Episode ${key.id} has no try ${number} that has ended. Leave out --try to see its latest.`);
  const own = stored ?? (existsSync(path) ? { ...key, ...NO_RESULT } : undefined);
  const row = own && isEarlier ? own : gatherRow(run, key, own);
  const log = join(path, 'agent.log');
  return {
    row: !isEarlier && (await isLive(folder)) ? liveRow(folder, row) : row,
    superseded: !run.plan.episodes.some(({ id }) => id === key.id),
    transcript: await readReceipt(path, 'transcript'),
    evidence: await readReceipt(path, 'evidence'),
    agentLog: existsSync(log) ? await readFile(log, 'utf8') : null,
  };
}
