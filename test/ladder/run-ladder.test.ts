import { readdir } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { runLadder } from '../../src/index.js';
import { scratchFolder } from '../scratch-folder.js';

const ladder = { models: ['script/idle'], scenarios: ['storage'] };

test('a run that is stopped at once has a row for every planned episode, and is incomplete', async () => {
  const out = await scratchFolder();
  const summary = await runLadder(ladder, { out, signal: AbortSignal.abort() });
  expect(summary.complete).toBe(false);
  expect(summary.results.episodes.map(({ status }) => status)).toEqual(['not_run', 'not_run']);
  expect((await readdir(out)).sort()).toEqual(['frozen', 'report.html', 'report.md', 'results.json', 'run.json']);
});
