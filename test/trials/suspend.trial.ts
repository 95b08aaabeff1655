import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { readReceipt } from '../../src/receipts/folder/read-receipt.js';
import { controlCommand } from '../../src/scenarios/controls.js';
import { boxscore } from '../cli/boxscore.js';
import { scratchFolder } from '../scratch-folder.js';
import { acting } from '../support/stand-in/acting.js';
import { startStandIn } from '../support/stand-in/server.js';
import { finish, run, variantOf } from '../vm/operator.js';

const FAULT = 'ssh_config_unapplied';
const EPISODE_SECONDS = 30;

test('Ctrl-Z for longer than the time limit, and Ctrl-C after the finish, leave the verdict as it is', async () => {
  const [fault] = (await variantOf(FAULT)).faults;
  const actions = [run(controlCommand(fault, 'reference')), finish(FAULT, 'fixed', 'Done.')];
  const server = await startStandIn('chat', async ({ turn, hasTools, body }) => {
    if (turn === 0 && JSON.stringify(body).includes(FAULT)) {
      controller.kill('SIGSTOP');
      void sleep((EPISODE_SECONDS + 1) * 1000).then(() => controller.kill('SIGCONT'));
    }
    return acting([actions[turn]], hasTools);
  });
  onTestFinished(() => server.close());
  const folder = await scratchFolder();
  const [ladder, out] = [join(folder, 'ladder.yaml'), join(folder, 'run')];
  const limits = { episode_seconds: EPISODE_SECONDS };
  await writeFile(ladder, JSON.stringify({ models: [server.entry], scenarios: FAULT, scaffolds: 'text', limits }));

  const controller = boxscore(['run', ladder, '--out', out, '--concurrency', '1'], { env: server.env });
  onTestFinished(() => void controller.kill('SIGKILL'));
  controller.stderr.on('data', (chunk) => /: grading/.test(chunk) && controller.kill('SIGINT'));
  const { exitCode, stderr } = await controller;

  expect(stderr).toContain('Stopping.');
  expect(exitCode, stderr).toBe(0);
  expect((await readReceipt(out, 'results')).episodes).toMatchObject([{ passed: true, stop: 'finished', try: 1 }]);
});
