import { existsSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { readTextFile } from '../../core/files/text-file.js';
import { UsageError } from '../../core/usage-error.js';
import { jsonFile } from '../../core/util/json.js';
import { type Factor, factorFiles } from '../formats/axes.js';
import type { Evidence } from '../formats/evidence.js';
import { gatherResults } from '../formats/gather.js';
import type { Spending } from '../formats/ledger-totals.js';
import type { Run } from '../formats/plan.js';
import { allEpisodes } from '../formats/plan-history.js';
import type { Regrade } from '../formats/regrade.js';
import { type EpisodeRow, type Results, withIdle } from '../formats/results.js';
import type { Transcript } from '../formats/transcript.js';
import { copyFolder } from './copies.js';
import { readLedger, type StoredLedger } from './ledger.js';
import { readReceipt } from './read-receipt.js';
import { Rows } from './rows.js';

export interface RunReceipts {
  run: Run;
  results: Results;
  spending: Spending;
  /** Only for a run that is still going. Its calls in flight are then left out of `spending`. */
  inProgress?: true;
}

/** What a run folder stores, apart from transcripts and evidence. */
export interface RunState {
  run: Run;
  /** By id, each episode whose latest try has ended. */
  rows: Map<string, EpisodeRow>;
  ledger: StoredLedger;
}

/** Writes nothing. The results are gathered afresh, since `results.json` lags behind a run that was killed. */
export async function readRunReceipts(folder: string): Promise<RunReceipts> {
  return receiptsOf(await readRunState(folder));
}

/** The part of a run's state that its reports are made from. */
export type ReportedState = Omit<RunState, 'ledger'> & { ledger: Pick<StoredLedger, 'totals'> };

export function receiptsOf({ run, rows, ledger }: ReportedState): RunReceipts {
  return { run, results: gatherResults(run, rows), spending: ledger.totals.spending };
}

export async function readRunState(folder: string): Promise<RunState> {
  const run = await readRun(folder);
  return { run, rows: await readRows(folder, run), ledger: await readLedger(folder) };
}

export async function readRows(folder: string, run: Run): Promise<RunState['rows']> {
  const rows = new Rows();
  for (const { id } of allEpisodes(run)) {
    const row = await readRow(folder, id);
    if (row) rows.adopt(id, row);
  }
  return rows;
}

/** Reads a run without locking its folder. */
export async function readRun(folder: string): Promise<Run> {
  const run = existsSync(join(folder, 'run.json')) ? await readReceipt(folder, 'run') : null;
  if (run) return run;
  if (existsSync(folder) && statSync(folder).isFile())
    throw new UsageError(
      `${folder} is not a run folder: it is a file. If it is a bundle, unzip it and give its folder.`,
    );
  const published = join(folder, `${basename(folder)}.zip`);
  if (existsSync(published))
    throw new UsageError(`${folder} is not a run folder. Unzip ${published}, and give its folder.`);
  const cause = existsSync(folder) ? 'it holds no run.json' : 'it does not exist';
  throw new UsageError(`${folder} is not a run folder: ${cause}. Give the folder that \`boxscore run\` wrote.`);
}

/** Null when no try at the episode has ended. */
export async function readRow(folder: string, id: string): Promise<EpisodeRow | null> {
  const path = join(folder, 'episodes', id);
  const result = await readReceipt(path, 'result');
  return result && withIdle(result.episode, () => readReceipt(path, 'transcript'));
}

export async function readEpisode(folder: string, id: string): Promise<{ evidence: Evidence; transcript: Transcript }> {
  const path = join(folder, 'episodes', id);
  const [evidence, transcript] = [await readReceipt(path, 'evidence'), await readReceipt(path, 'transcript')];
  if (evidence && transcript) return { evidence, transcript };
  throw new UsageError(
    `${join(path, evidence ? 'transcript.json' : 'evidence.json')} is missing. Restore it, or resume the run if the episode was never played.`,
  );
}

/** Saves a regrade in a folder of its own, and returns the file's path. */
export async function saveRegrade(folder: string, regrade: Regrade): Promise<string> {
  const own = join(folder, 'regrades', regrade.at.replaceAll(':', ''));
  const path = join(own, 'regrade.json');
  try {
    await mkdir(own, { recursive: true });
    await writeFileAtomic(path, jsonFile(regrade));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UsageError(`Cannot write ${path} (${code}). Regrade a copy of the run that you can write to.`);
  }
  return path;
}

/** The text of the file that a run froze for a value of `access` or `instructions`. Undefined for a built-in value. */
export async function readFactorText(
  folder: string,
  { copies }: Run,
  factor: Factor,
  name: string,
): Promise<string | undefined> {
  const [path] = Object.keys(factorFiles(copies[0]?.others ?? {}, factor, name));
  return path === undefined ? undefined : readTextFile(join(folder, copyFolder(0), path));
}
