// Measures `boxscore run` on a finished run of ten-turn episodes.
// Usage: npm run bench:reopen [-- EPISODES]. It needs GNU time.
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { writeLargeRun } from './large-run.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const EPISODES_PER_ATTEMPT = 100;
const PLACEHOLDER = '<!doctype html>';

const size = Number(process.argv[2] ?? 10_000);
if (!(size > 0 && size % EPISODES_PER_ATTEMPT === 0)) throw new Error(`Give a multiple of ${EPISODES_PER_ATTEMPT}.`);

const folder = await mkdtemp(join(tmpdir(), 'boxscore-bench-'));
const [run, figures] = ['run', 'time'].map((name) => join(folder, name));
try {
  await writeLargeRun(run, size / EPISODES_PER_ATTEMPT, { turns: 10 });
  // A current page is never read, so a placeholder saves the minutes that making it takes.
  await sleep(20);
  await writeFile(join(run, 'report.html'), PLACEHOLDER);
  const words = ['run', join(run, 'frozen/ladder.yaml'), '--out', run];
  await execa('time', ['-f', '%U %S %M', '-o', figures, process.execPath, MAIN, ...words]);
  if ((await readFile(join(run, 'report.html'), 'utf8')) !== PLACEHOLDER) throw new Error('The page was made again.');
  const [user, system, kib] = (await readFile(figures, 'utf8')).split(' ').map(Number);
  console.log(`${size} episodes: ${(user + system).toFixed(1)} CPU seconds, ${Math.round((kib * 1024) / 1e6)} MB.`);
} finally {
  await rm(folder, { recursive: true, force: true });
}
