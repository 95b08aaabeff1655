import { LEDGER_FILE } from '../../receipts/folder/ledger.js';
import { Rows } from '../../receipts/folder/rows.js';
import type { RunReceipts } from '../../receipts/folder/stored-run.js';
import { gatherResults } from '../../receipts/formats/gather.js';
import type { LedgerLine } from '../../receipts/formats/ledger.js';
import { LedgerTotals } from '../../receipts/formats/ledger-totals.js';
import type { Run } from '../../receipts/formats/plan.js';
import { allEpisodes } from '../../receipts/formats/plan-history.js';
import { withIdle } from '../../receipts/formats/results.js';
import type { Contents } from './contents.js';
import { Disagreement } from './disagreement.js';
import { parseChecked, readIfThere } from './read-checked.js';

export async function receiptsIn(contents: Contents, run: Run): Promise<RunReceipts> {
  const rows = new Rows();
  for (const { id } of allEpisodes(run)) {
    const result = await readIfThere(contents, `episodes/${id}`, 'result');
    if (!result) continue;
    rows.set(id, await withIdle(result.episode, () => readIfThere(contents, `episodes/${id}`, 'transcript')));
  }
  const totals = new LedgerTotals();
  for await (const line of ledgerLines(contents)) totals.enter(line);
  return { run, results: gatherResults(run, rows), spending: totals.spending };
}

/** A truncated last line is skipped, as it is when a run is resumed. */
export async function* ledgerLines(contents: Contents): AsyncIterable<LedgerLine> {
  if (!contents.has(LEDGER_FILE)) return;
  let number = 0;
  for await (const text of contents.lines(LEDGER_FILE)) {
    number += 1;
    try {
      if (text.trim() !== '') yield parseChecked(`${LEDGER_FILE}:${number}`, text, 'ledger');
    } catch (error) {
      if (text.endsWith('\n') || !(error instanceof Disagreement)) throw error;
    }
  }
}
