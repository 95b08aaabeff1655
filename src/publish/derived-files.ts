import { readFileSync } from 'node:fs';
import { publishedSchemas } from '../receipts/formats.js';
import type { RunReceipts } from '../receipts/stored-run.js';
import type { Results } from '../records/results.js';
import { htmlReport } from '../report/html/html-report.js';
import { toMarkdown } from '../report/markdown.js';
import { runReport } from '../report/run-report.js';
import type { Chunks, Contents } from './contents/contents.js';
import { readPlayed } from './read-checked.js';

export type Makers = Record<string, () => Chunks>;

/** What is made from the recorded files. `bundle` writes these, and `verify` makes them again. */
export function reportFiles(contents: Contents, receipts: RunReceipts): Makers {
  return {
    'results.json': () => resultsText(receipts.results),
    'report.md': () => [toMarkdown(runReport(receipts))],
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

/** What `JSON.stringify` gives with an indent of 2, a row at a time. */
function* resultsText({ episodes, superseded, ...header }: Results): Iterable<string> {
  yield JSON.stringify(header, null, 2).slice(0, -2);
  for (const [name, rows] of Object.entries({ episodes, ...(superseded && { superseded }) })) {
    yield `,\n  "${name}": [`;
    for (const [place, row] of rows.entries())
      yield `${place === 0 ? '' : ','}\n    ${JSON.stringify(row, null, 2).replaceAll('\n', '\n    ')}`;
    yield rows.length === 0 ? ']' : '\n  ]';
  }
  yield '\n}\n';
}
