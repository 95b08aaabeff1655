import { readFileSync } from 'node:fs';
import { publishedSchemas } from '../receipts/formats.js';
import type { RunReceipts } from '../receipts/stored-run.js';
import { resultsText } from '../records/results-text.js';
import { htmlReport } from '../report/html/html-report.js';
import { markdownPieces } from '../report/markdown.js';
import { runReportBlocks } from '../report/run-report.js';
import type { Chunks, Contents } from './contents/contents.js';
import { readPlayed } from './read-checked.js';

export type Makers = Record<string, () => Chunks>;

/** What is made from the recorded files. `bundle` writes these, and `verify` makes them again. */
export function reportFiles(contents: Contents, receipts: RunReceipts): Makers {
  return {
    'results.json': () => resultsText(receipts.results),
    'report.md': () => markdownPieces(runReportBlocks(receipts)),
    'report.html': () =>
      htmlReport(receipts, async (id) => {
        const { evidence, transcript } = await readPlayed(contents, `episodes/${id}`);
        return evidence && transcript && { evidence, transcript };
      }),
  };
}

/** What every bundle of one version holds alike. */
export function fixedFiles(): Makers {
  const schemas = Object.entries(publishedSchemas()).map(([name, text]) => [`schemas/${name}`, () => [text]]);
  const readme = readFileSync(new URL('./bundle/readme.md', import.meta.url));
  return { 'README.md': () => [readme], ...Object.fromEntries(schemas) };
}
