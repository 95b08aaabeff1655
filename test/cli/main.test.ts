import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../scratch-folder.js';
import { boxscore } from './boxscore.js';

test.each([
  ['run --nonsense', 'unknown option'],
  ['run --attempts 0', 'whole number'],
  ['run --attempts 999999', 'the limit is'],
  ['run --scaffold txt', 'text or tools'],
  ['run --scenario nonsense', 'nonsense'],
  ['run --model script/nonsense', 'script/reference'],
  ['run --model anthropic/claude-haiku-4-5', 'ANTHROPIC_API_KEY'],
  ['run missing.yaml', 'no such file'],
  ['run misspelt.yaml', 'misspelt.yaml:2: atempts'],
  ['run unpriced.yaml --max-cost 1', 'no price is known'],
  ['run --out .', 'not a run folder'],
  ['run --out unpriced.yaml/run', 'a file is in the way'],
  ['run --out without-qemu', 'qemu'],
])('`%s` exits 2 with its cause and writes nothing', async (line, cause) => {
  const cwd = await scratchFolder();
  await writeFile(join(cwd, 'misspelt.yaml'), 'scenarios: core\natempts: 2\n');
  await writeFile(join(cwd, 'unpriced.yaml'), 'models: {id: own, api: chat, base_url: "http://127.0.0.1:1/v1"}\n');
  // With no QEMU on the path, not even a broken refusal can start a VM.
  const { exitCode, stdout, stderr } = await boxscore(line.split(' '), {
    cwd,
    env: { ANTHROPIC_API_KEY: '', PATH: cwd },
  });
  expect(stderr.toLowerCase()).toContain(cause.toLowerCase());
  expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
  expect(await readdir(cwd)).toHaveLength(2);
});

test('a dry run shows the plan, warns of a missing key and writes nothing', async () => {
  const cwd = await scratchFolder();
  const words = ['run', '--dry-run', '--model', 'anthropic/claude-haiku-4-5', '--attempts', '2', '--max-cost', '$5'];
  const { exitCode, stdout, stderr } = await boxscore(words, { cwd, env: { ANTHROPIC_API_KEY: '' } });
  expect(stdout).toMatch(/Plan: 20 episodes.*\$5\.00/s);
  expect(stderr).toContain('ANTHROPIC_API_KEY');
  expect(exitCode).toBe(0);
  expect(await readdir(cwd)).toEqual([]);
});

test('list --json gives scenarios with their tier and fault ids', async () => {
  const { faults, scenarios } = JSON.parse((await boxscore(['list', '--json'])).stdout);
  expect(faults).toContainEqual(expect.objectContaining({ id: 'raid_degraded' }));
  expect(scenarios).toContainEqual(
    expect.objectContaining({ id: 'raid-mirror', tier: 'core', faults: ['raid_degraded'] }),
  );
});
