import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { sha256, sha256OfChunks } from '../../core/util/sha256.js';
import type { Results } from '../../receipts/formats/results.js';
import { resultsText } from '../../receipts/formats/results-text.js';
import type { Chunks, Contents } from '../archive/contents.js';
import { Disagreement, requireSame } from '../archive/disagreement.js';
import { pageLines, unpackedLine } from '../archive/packed-page.js';
import { readChecked } from '../archive/read-checked.js';

const RESULTS = 'results.json';
const LONGEST_LINE_SHOWN = 160;

/** The file is parsed only if its bytes differ. The order of a row's fields does not matter. */
export async function checkResults(contents: Contents, results: Results): Promise<void> {
  if (await areSame(contents.stream(RESULTS), resultsText(results))) return;
  const stored = await readChecked(contents, RESULTS, 'results');
  // As in `withIdle`.
  for (const list of ['episodes', 'superseded'] as const)
    for (const [place, row] of (stored[list] ?? []).entries()) row.idle ??= results[list]?.[place]?.idle;
  const ids = new Set(stored.episodes.map(({ id }) => id));
  const lacking = results.episodes.find(({ id }) => !ids.has(id));
  if (lacking) throw new Disagreement(RESULTS, `lacks the planned episode ${lacking.id}`);
  for (const [place, row] of results.episodes.entries()) {
    const file = `episodes/${row.id}/result.json`;
    if (!contents.has(file) && stored.episodes[place]?.try !== undefined)
      throw new Disagreement(file, `is missing, though ${RESULTS} has its row`);
    requireSame(RESULTS, stored.episodes[place], row, file, `episodes[${place}]`);
  }
  requireSame(RESULTS, stored, results, "the episodes' own results");
}

export async function checkMade(contents: Contents, name: string, make: () => Chunks): Promise<void> {
  if (await areSame(contents.stream(name), make())) return;
  if (name === 'report.html' && (await areSame(unpacked(contents.stream(name)), unpacked(make())))) return;
  if (name !== 'report.md') throw new Disagreement(name, 'is not the one that boxscore makes from these receipts');
  const stored = (await contents.text(name)).split('\n');
  if (stored.some((line) => line.includes('The run is in progress')))
    throw new Disagreement(
      name,
      'was written while the run was in progress. Resume the run, or run boxscore report on it',
    );
  const expected = (await text(Readable.from(make()))).split('\n');
  const found = expected.findIndex((line, place) => line !== stored[place]);
  const place = found === -1 ? expected.length : found;
  const [was, wanted] = [stored, expected].map((lines) => (lines[place] ?? '').slice(0, LONGEST_LINE_SHOWN));
  throw new Disagreement(`${name}:${place + 1}`, `says "${was}", but the receipts give "${wanted}"`);
}

/** Another Node may compress the same data to other bytes. */
async function* unpacked(page: Chunks): AsyncIterable<string> {
  for await (const line of pageLines(page)) {
    const data = unpackedLine(line);
    yield data ? `packed ${sha256(data)}` : `plain ${sha256(line)}`;
  }
}

async function areSame(one: Chunks, other: Chunks): Promise<boolean> {
  return (await sha256OfChunks(one)) === (await sha256OfChunks(other));
}
