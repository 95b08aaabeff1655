import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { RELEASE, withCheckout } from './checkout.js';
import { secondsSince } from './timing.js';

const EPISODES = 12;

/** Each side has a fresh checkout and an empty lab cache. Ours is the last commit. */
export async function releaseOverOurStart(report: (line: string) => void): Promise<number> {
  const secondsOf = (commit: string): Promise<number> =>
    withCheckout(commit, async (cwd) => {
      const out = join(cwd, 'run');
      const began = performance.now();
      await execa('npm', ['start', '--', '--out', out], { cwd, env: { BOXSCORE_CACHE: join(cwd, 'cache') } });
      const seconds = secondsSince(began);
      const { episodes } = JSON.parse(await readFile(join(out, 'results.json'), 'utf8'));
      const scored = episodes.filter(({ status }: { status: string }) => status === 'scored').length;
      if (scored !== EPISODES) throw new Error(`${commit} scored ${scored} episodes, and not ${EPISODES}.`);
      report(`${commit}: ${seconds.toFixed(0)} s`);
      return seconds;
    });
  return (await secondsOf(RELEASE)) / (await secondsOf('HEAD'));
}
