import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '../../core/usage-error.js';
import type { LedgerTotals } from '../formats/ledger-totals.js';
import type { Run } from '../formats/plan.js';
import { allEpisodes } from '../formats/plan-history.js';
import { playerKindOf } from '../formats/player-kind.js';
import { type EpisodeRow, isPending } from '../formats/results.js';
import type { Transcript } from '../formats/transcript.js';
import { LEDGER_FILE } from './ledger.js';
import { readReceipt } from './read-receipt.js';

/** An episode whose folder was deleted looks unplayed. Playing it would give the model a second chance unnoticed. */
export function refuseDeletedTries(folder: string, rows: readonly EpisodeRow[], { lastTries }: LedgerTotals): void {
  for (const { id } of rows.filter((row) => isPending(row) && row.try === undefined)) {
    const number = lastTries.get(id);
    if (number === undefined) continue;
    const path = join(folder, 'episodes', id);
    // A try's evidence is on disk before its first call.
    if (existsSync(join(path, 'evidence.json')) || existsSync(join(folder, 'failed-tries', id, String(number))))
      continue;
    throw new UsageError(
      `${path} is missing or emptied, but the ledger shows that it was played, and playing it again would give the model a second chance. ` +
        'Restore it, exclude its scenario with boxscore triage, or give another --out.',
    );
  }
}

/**
 * Refuses a ledger that lacks paid calls, because the cap would let their money be spent again. A call is settled in
 * the ledger before its transcript is saved, so no kill can cause this.
 */
export async function refuseMissingCalls(
  folder: string,
  run: Run,
  rows: ReadonlyMap<string, EpisodeRow>,
  { settledCalls }: LedgerTotals,
): Promise<void> {
  for (const key of allEpisodes(run)) {
    if (!playerKindOf(key).isMetered) continue;
    const { id } = key;
    const calls = (await transcriptsOf(folder, id)).flatMap(callsIn);
    // A result shows a paid call even if its transcript is gone.
    if (calls.length === 0 && rows.get(id)?.cost_usd) calls.push({ isFree: false });
    const settled = settledCalls.get(id) ?? 0;
    if (settled >= calls.length || calls.every(({ isFree }) => isFree)) continue;
    const path = join(folder, LEDGER_FILE);
    throw new UsageError(
      `${path} is ${existsSync(path) ? 'incomplete' : 'missing'}: it has ${settled} of the ${calls.length} model calls ` +
        `of episode ${id}, so what the run has spent is unknown. ` +
        'Restore the file from a backup or a bundle, or start a new run with another --out.',
    );
  }
}

async function transcriptsOf(folder: string, id: string): Promise<Transcript[]> {
  const failed = join(folder, 'failed-tries', id);
  const numbers = existsSync(failed) ? (await readdir(failed)).filter(Number) : [];
  const tries = [...numbers.map((number) => join(failed, number)), join(folder, 'episodes', id)].filter(existsSync);
  return (await Promise.all(tries.map((path) => readReceipt(path, 'transcript')))).filter((each) => each !== null);
}

function callsIn({ turns, judgement }: Transcript): { isFree: boolean }[] {
  const calls = turns.flatMap(({ failures, reply, cost_usd }) => [
    ...failures.map(({ billed }) => ({ isFree: billed === 'no' })),
    ...(reply ? [{ isFree: cost_usd === 0 }] : []),
  ]);
  return typeof judgement?.answer === 'string' ? [...calls, { isFree: judgement.cost_usd === 0 }] : calls;
}
