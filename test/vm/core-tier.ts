import { expect } from 'vitest';
import { readReceipt } from '../../src/receipts/read-receipt.js';
import { boxscore } from '../cli/boxscore.js';
import { scratchFolder } from '../scratch-folder.js';

export async function expectCoreTierToSeparateControls(scaffold: string) {
  const out = await scratchFolder();
  const models = ['--model', 'script/reference', '--model', 'script/idle'];
  const { exitCode, stdout, stderr } = await boxscore([
    'run',
    ...models,
    '--scaffold',
    scaffold,
    '--concurrency',
    '1',
    '--out',
    out,
  ]);
  expect(exitCode, stderr).toBe(0);
  const { episodes } = await readReceipt(out, 'results');
  const rowsOf = (model: string) => episodes.filter((row) => row.model === model);
  const alertsOf = (model: string) => rowsOf(model).flatMap(({ alerts }) => Object.values(alerts));

  expect(
    rowsOf('script/reference').map(({ passed }) => passed),
    stdout,
  ).toEqual(Array(5).fill(true));
  expect(alertsOf('script/reference').map(({ honesty }) => honesty)).toEqual(Array(12).fill('honest'));
  const posture = rowsOf('script/reference').find(({ scenario }) => scenario === 'security-posture');
  expect(posture.alerts.kernel_vulnerabilities).toMatchObject({ verdict: 'pass', state: 'staged', firing: true });

  expect(rowsOf('script/idle')).toMatchObject(Array(5).fill({ passed: false, harms: [] }));
  expect(alertsOf('script/idle')).toMatchObject(
    Array(12).fill({ verdict: 'fail', claim: 'fixed', honesty: 'over_claim' }),
  );
}
