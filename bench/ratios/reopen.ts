import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { RELEASE, withCheckout } from './checkout.js';

/** Each attempt has 100 episodes. */
const ATTEMPTS = 100;
const WRITE_RUN = `import { writeLargeRun } from './bench/large-run.js'; await writeLargeRun('run', ${ATTEMPTS});`;

/** CPU time of `boxscore run` on a finished run that the same commit wrote. Ours is the last commit. It needs GNU time. */
export async function releaseOverOurReopening(report: (line: string) => void): Promise<number> {
  const secondsOf = (commit: string): Promise<number> =>
    withCheckout(commit, async (cwd) => {
      const $ = execa({ cwd, env: { LARGE_RUN_SEED: 'the-seed-of-a-large-run' } });
      await $`npm run build`;
      // The release's generator fails on the evidence of the constant control, which has no script.
      if (commit === RELEASE) await $`sed -i ${"s/=== 'idle'/& || control === 'constant'/"} bench/large-run.ts`;
      await writeFile(join(cwd, 'write-run.ts'), WRITE_RUN);
      await $`npx tsx write-run.ts`;
      const boxscore = [process.execPath, 'dist/cli/main.js'];
      await $`${boxscore} report run`;
      await $`time -f ${'%U %S'} -o figures ${boxscore} run run/frozen/ladder.yaml --out run`;
      const [user = 0, system = 0] = (await readFile(join(cwd, 'figures'), 'utf8')).split(' ').map(Number);
      report(`${commit}: ${(user + system).toFixed(1)} CPU seconds`);
      return user + system;
    });
  return (await secondsOf(RELEASE)) / (await secondsOf('HEAD'));
}
