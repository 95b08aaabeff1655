import { readdir } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { runLadder } from '../../src/index.js';
import { RunFolder } from '../../src/receipts/run-folder.js';
import { scrubber } from '../../src/receipts/scrub.js';
import { sampleRow } from '../sample-run.js';
import { scratchFolder } from '../scratch-folder.js';

const ladder = { models: ['script/idle'], scenarios: ['storage'] };

test('a run that is stopped at once has a row for every planned episode, and is incomplete', async () => {
  const out = await scratchFolder();
  const summary = await runLadder(ladder, { out, signal: AbortSignal.abort() });
  expect(summary.complete).toBe(false);
  expect(summary.results.episodes.map(({ status }) => status)).toEqual(['not_run', 'not_run']);
  expect((await readdir(out)).sort()).toEqual(['report.md', 'results.json', 'run.json']);
});

test('a run whose episodes are all scored uses no host when it is started again', async () => {
  const out = await scratchFolder();
  const { run } = await runLadder(ladder, { out, signal: AbortSignal.abort() });
  const folder = await RunFolder.open(out, run.plan, scrubber([]));
  for (const key of run.plan.episodes) await (await folder.beginTry(key)).finish(sampleRow(key));
  await folder.claim.release();
  expect(await runLadder(ladder, { out })).toMatchObject({ complete: true, run: { starts: [] } });
});
