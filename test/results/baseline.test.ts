import { existsSync, readdirSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundleRun, readRunReceipts } from '../../src/index.js';
import { readStoredEpisode } from '../../src/receipts/folder/stored-episode.js';
import { reasonOf } from '../../src/receipts/formats/results.js';
import { reportRun } from '../../src/results/report-run.js';
import { scratchFolder } from '../scratch-folder.js';
import { unzip, verdictOn } from './forge.js';

const BUNDLE = 'receipts/baseline/baseline.zip';

test.each(readdirSync('receipts').filter((name) => existsSync(`receipts/${name}/${name}.zip`)))(
  'the published %s verifies',
  async (name) => {
    expect(await verdictOn(`receipts/${name}/${name}.zip`)).toBe('verified');
  },
);

test("the report beside it is the bundle's own", async () => {
  const packed = await readFile(join(await unzip(BUNDLE), 'report.md'), 'utf8');
  expect(await readFile('receipts/baseline/report.md', 'utf8')).toBe(packed);
});

test('a new report on it gives its token cap, and causes that fit its turns', async () => {
  const folder = await unzip(BUNDLE);
  for (const name of ['bundle.json', 'SHA256SUMS']) await rm(join(folder, name));
  await reportRun(folder);
  const report = await readFile(join(folder, 'report.md'), 'utf8');
  expect(report).toMatch(/a reply to 256 tokens.*max output tokens: 256.*context tokens: 8192/s);
  expect(report).toContain('text: ran into a limit (3), malformed actions (2)');
  expect(report).toContain('tools: invented tool results (4), the repair failed (1)');
  expect(report).not.toMatch(/cut off|did nothing/);

  const zip = join(await scratchFolder(), 'again.zip');
  await bundleRun(folder, { out: zip });
  expect(await verdictOn(zip)).toBe('verified');
});

test('an episode that is read alone, as by show and view, has the cause that the report gives it', async () => {
  const folder = await unzip(BUNDLE);
  const { run, results } = await readRunReceipts(folder);
  const reasons = [];
  for (const key of run.plan.episodes) reasons.push(reasonOf((await readStoredEpisode(folder, run, key)).row));
  expect(reasons).toEqual(results.episodes.map(reasonOf));
  expect(reasons).toContain('wrote tool results of its own in place of a call: 3 replies in a row ran nothing');
});
