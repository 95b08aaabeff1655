import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { UsageError } from '../core/usage-error.js';
import { byCodeUnits } from '../core/util/text.js';
import { readReceipt } from '../receipts/folder/read-receipt.js';
import { type RunReceipts, readRows, readRun } from '../receipts/folder/stored-run.js';
import { gatherResults } from '../receipts/formats/gather.js';
import { RUN_TITLES, runCells } from './commands/runs-table.js';
import { type TrendPoint, trendPoints, trendReport } from './commands/runs-trend.js';
import type { Text } from './document/document.js';
import { markdownRow, markdownTable, markdownText, toMarkdown } from './document/markdown.js';

interface Summary {
  frozen: string;
  cells: Text[];
  ownPoints: TrendPoint[];
}

const RUNS_INDEX = 'README.md';
/** A larger `results.json` takes more memory to parse than gathering its rows does, and may not fit in a string. */
const MOST_EPISODES_PARSED = 1000;
const BUNDLE = /\.zip(\.sig)?$/;
const MARK = '<!-- boxscore rewrites this table of runs. Remove this line to keep your own text. -->';

/** Rewrites the table of runs beside this run, if it lies in a receipts folder. `own` saves reading this run. */
export async function updateRunsIndex(runFolder: string, own: RunReceipts): Promise<void> {
  const folder = dirname(resolve(runFolder));
  if (!(await isOurs(folder))) return;
  const runs: { frozen: string; line: string }[] = [];
  const points: TrendPoint[] = [];
  for (const name of (await readdir(folder)).filter((each) => isRun(folder, each)).sort()) {
    const { frozen, cells, ownPoints } = await summaryOf(
      join(folder, name),
      name === basename(resolve(runFolder)) ? own : undefined,
    );
    points.push(...ownPoints);
    const path = encodeURIComponent(name).replaceAll('(', '%28').replaceAll(')', '%29');
    const page = existsSync(join(folder, name, 'report.html')) ? ` ([page](${path}/report.html))` : '';
    runs.push({ frozen, line: `| [${markdownText(name)}](${path}/report.md)${page} ${markdownRow(cells)}` });
  }
  const lines = runs.sort((one, other) => byCodeUnits(other.frozen, one.frozen)).map(({ line }) => line);
  const table = markdownTable(['Run', ...RUN_TITLES], lines);
  const trend = trendReport(points);
  const rest = trend.length > 0 ? `\n${toMarkdown(trend)}` : '';
  await writeFileAtomic(join(folder, RUNS_INDEX), `${MARK}\n\n# Runs\n\n${table}\n${rest}`);
}

/** Whether it is the table of runs, a bundle, or a published run (`NAME/NAME.zip`). These lie beside run folders. */
export function isBesideRuns(path: string): boolean {
  const name = basename(path);
  const isPublished = existsSync(join(path, `${name}.zip`));
  return (name === RUNS_INDEX || BUNDLE.test(name) || isPublished) && !isRun(dirname(path), name);
}

/** Whether boxscore may write the table: it has our marker, or the folder is `receipts` and holds only runs. */
async function isOurs(folder: string): Promise<boolean> {
  const index = join(folder, RUNS_INDEX);
  if (existsSync(index)) return (await readFile(index, 'utf8').catch(() => '')).startsWith(MARK);
  if (basename(folder) !== 'receipts') return false;
  const names = await readdir(folder);
  return names.every((name) => name.startsWith('.') || isRun(folder, name) || isBesideRuns(join(folder, name)));
}

function isRun(folder: string, name: string): boolean {
  return existsSync(join(folder, name, 'run.json'));
}

/** From `results.json`, since gathering every episode of every run would slow each run's end. */
async function summaryOf(folder: string, known: RunReceipts | undefined): Promise<Summary> {
  const unread = (why: string): Summary => ({ frozen: '', cells: ['–', '–', '–', '–', why], ownPoints: [] });
  try {
    const run = known?.run ?? (await readRun(folder));
    const isLarge = run.plan.episodes.length > MOST_EPISODES_PARSED;
    const results =
      known?.results ??
      (isLarge ? gatherResults(run, await readRows(folder, run)) : await readReceipt(folder, 'results'));
    if (!results) return unread('no results yet');
    return { frozen: run.created_at, cells: runCells({ run, results }), ownPoints: trendPoints({ run, results }) };
  } catch (error) {
    if (error instanceof UsageError) return unread('cannot be read: boxscore report says why');
    throw error;
  }
}
