import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Amendment } from '../records/amendments.js';
import type { Run } from '../records/plan.js';
import { amendedRun, freshRun } from './amend.js';
import type { Draft } from './copies.js';
import { readRunReceipts } from './stored-run.js';

/** The run that a draft would begin or carry on in a folder, with the same refusals. It claims and writes nothing. */
export async function previewRun(
  folder: string | undefined,
  draft: Draft,
  corrected: readonly string[] = [],
): Promise<{ run: Run; amendments: Amendment[] }> {
  const at = new Date().toISOString();
  const stored = folder !== undefined && existsSync(join(folder, 'run.json')) ? await readRunReceipts(folder) : null;
  const earlier = {
    folder: folder ?? '',
    run: stored?.run ?? freshRun(draft, at),
    rows: stored?.results.episodes ?? [],
  };
  const run = amendedRun(earlier, draft, corrected, at);
  return { run, amendments: run.amendments.slice(earlier.run.amendments.length) };
}
