import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Amendment } from '../formats/amendments.js';
import { gatherResults } from '../formats/gather.js';
import { amendedRun, freshRun } from './amend.js';
import type { FrozenPlan } from './copies.js';
import { emptyLedger, readLedger } from './ledger.js';
import { refuseDeletedTries, refuseMissingCalls } from './ledger-checks.js';
import { Rows } from './rows.js';
import { type RunReceipts, type RunState, readRunState, receiptsOf } from './stored-run.js';

/** The run as it would be with the requested plan, and the amendments that this makes. It writes nothing. */
export async function stateWithPlan(
  folder: string | undefined,
  requested: FrozenPlan,
  corrected: readonly string[],
): Promise<RunState & { amendments: Amendment[] }> {
  const at = new Date().toISOString();
  const isBegun = folder !== undefined && existsSync(join(folder, 'run.json'));
  const { run: earlier, rows, ledger } = await (isBegun ? readRunState(folder) : freshState(folder, requested, at));
  const resumed = { folder: folder ?? '', run: earlier, rows: gatherResults(earlier, rows).episodes };
  const run = amendedRun(resumed, requested, corrected, at);
  if (isBegun) {
    refuseDeletedTries(folder, gatherResults(run, rows).episodes, ledger.totals);
    await refuseMissingCalls(folder, run, rows, ledger.totals);
  }
  return { run, rows, ledger, amendments: run.amendments.slice(earlier.amendments.length) };
}

/** A folder with no plan can still have a ledger, from the first calls of a start that was refused. */
async function freshState(folder: string | undefined, requested: FrozenPlan, at: string): Promise<RunState> {
  const ledger = folder === undefined ? emptyLedger() : await readLedger(folder);
  return { run: freshRun(requested, at), rows: new Rows(), ledger };
}

/** Shows how a run would start or resume, and fails as that would. It does not lock the folder. */
export async function previewRun(
  folder: string | undefined,
  requested: FrozenPlan,
  corrected: readonly string[] = [],
): Promise<RunReceipts & { amendments: Amendment[] }> {
  const state = await stateWithPlan(folder, requested, corrected);
  return { ...receiptsOf(state), amendments: state.amendments };
}
