import { readFileSync } from 'node:fs';
import { publishedSchemas } from '../../receipts/folder/formats.js';
import type { RunReceipts } from '../../receipts/folder/stored-run.js';
import { resultsText } from '../../receipts/formats/results-text.js';
import { htmlReport } from '../../report/html/html-report.js';
import { markdownReport } from '../../report/run-report.js';
import type { Chunks, Contents } from './contents.js';
import { readPlayed } from './read-checked.js';

type Makers = Record<string, () => Chunks>;

/** The files derived from the recorded ones. `bundle` writes them, and `verify` recomputes them. */
export function reportFiles(contents: Contents, receipts: RunReceipts): Makers {
  return {
    'results.json': () => resultsText(receipts.results),
    'report.md': () => markdownReport(receipts),
    'report.html': () =>
      htmlReport(receipts, async (id) => {
        const { evidence, transcript } = await readPlayed(contents, `episodes/${id}`);
        return evidence && transcript && { evidence, transcript };
      }),
  };
}

/** The files that are the same in every bundle of one version. */
export function fixedFiles(): Makers {
  const schemas = Object.entries(publishedSchemas()).map(([name, text]) => [`schemas/${name}`, () => [text]]);
  const readme = readFileSync(new URL('./readme.md', import.meta.url));
  return { 'README.md': () => [readme], ...Object.fromEntries(schemas) };
}
