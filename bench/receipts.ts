// Times `report`, `bundle` and `verify` of the built CLI, each in a process of its own, on generated runs.
// Usage: npm run bench:receipts [-- EPISODES…]. It needs GNU time.
import { mkdtemp, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { writeLargeRun } from './large-run.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const EPISODES_PER_ATTEMPT = 100;
const MOST_MB = 512;

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000];
if (!sizes.every((size) => size > 0 && size % EPISODES_PER_ATTEMPT === 0))
  throw new Error(`Give numbers of episodes that are multiples of ${EPISODES_PER_ATTEMPT}.`);

console.log(
  '| Command | Episodes | Seconds | CPU seconds | Peak MB | File MB |\n| --- | --- | --- | --- | --- | --- |',
);
for (const size of sizes) {
  const folder = await mkdtemp(join(tmpdir(), 'boxscore-bench-'));
  const [run, zip, figures] = ['run', 'run.zip', 'time'].map((name) => join(folder, name));
  const jobs = [
    { words: ['report', run], file: join(run, 'report.html') },
    { words: ['bundle', run, '--out', zip], file: zip },
    { words: ['verify', zip], file: zip },
  ];
  try {
    await writeLargeRun(run, size / EPISODES_PER_ATTEMPT);
    for (const { words, file } of jobs) {
      await execa('time', ['-f', '%e %U %S %M', '-o', figures, process.execPath, MAIN, ...words]);
      const [seconds, user, system, kib] = (await readFile(figures, 'utf8')).split(' ').map(Number);
      const peak = (kib * 1024) / 1e6;
      const cells = [size, seconds, user + system, peak, (await stat(file)).size / 1e6].map(Math.round);
      console.log(`| \`${words[0]}\` | ${cells.join(' | ')} |`);
      if (peak >= MOST_MB) process.exitCode = 1;
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
