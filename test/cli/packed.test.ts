import { cp, readFile, symlink, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { reportRun } from '../../src/ladder/report-run.js';
import { capturedRun } from '../rejudge/captured-run.js';
import { scratchFolder } from '../scratch-folder.js';
import { boxscore } from './boxscore.js';

const ROOT = join(import.meta.dirname, '../..');
const SDK_CODE = /X-Stainless-Lang/;

async function loadsOf(line: string) {
  const cwd = await scratchFolder();
  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'note-loads.cjs'))}`,
    LOADS_FILE: join(cwd, 'loads.json'),
    // Without a key no model is connected, and without QEMU no run can begin.
    ANTHROPIC_API_KEY: 'not-a-key',
    OPENAI_API_KEY: 'not-a-key',
    PATH: cwd,
  };
  const { exitCode } = await boxscore(line.split(' '), { cwd, env });
  const { files, rejected } = JSON.parse(await readFile(env.LOADS_FILE, 'utf8'));
  const sdks: string[] = [];
  for (const path of files) if (SDK_CODE.test(await readFile(path, 'utf8'))) sdks.push(basename(path));
  return { exitCode, names: files.map((path: string) => basename(path)), sdks, rejected };
}

test.each(['--help', 'run --help', '--version'])(
  '`%s` loads one script, from its bytecode, and no SDK',
  async (line) => {
    expect(await loadsOf(line)).toEqual({ exitCode: 0, names: ['main.js'], sdks: [], rejected: [] });
  },
);

test.each([
  ['anthropic/claude-haiku-4-5', ['@anthropic-ai+sdk.js']],
  ['openai/gpt-4o-mini', ['openai.js']],
  ['script/idle', []],
])('a plan for %s loads only its own SDK', async (model, sdks) => {
  expect(await loadsOf(`run --dry-run --scenario storage --model ${model}`)).toMatchObject({ exitCode: 0, sdks });
});

test('the packed command writes the same reports as the source', async () => {
  const folder = await capturedRun();
  const reports = () => Promise.all(['report.html', 'report.md'].map((name) => readFile(join(folder, name), 'utf8')));
  await reportRun(folder);
  const fromSource = await reports();
  await Promise.all(['report.html', 'report.md'].map((name) => writeFile(join(folder, name), '')));
  expect((await boxscore(['report', folder])).exitCode).toBe(0);
  expect(await reports()).toEqual(fromSource);
});

test('bytecode of another build, or of another Node, is not run', async () => {
  const copy = await scratchFolder();
  await cp(join(ROOT, 'dist/cli'), join(copy, 'dist/cli'), { recursive: true });
  await symlink(join(ROOT, 'package.json'), join(copy, 'package.json'));
  const help = async (...flags: string[]) =>
    (await execa(process.execPath, [...flags, join(copy, 'dist/cli/main.js'), '--help'])).stdout;
  // V8 takes other flags as it takes another version.
  expect(await help('--max-old-space-size=999')).toContain('Breaks Linux hosts');

  const script = join(copy, 'dist/cli/packed/main.js');
  const source = await readFile(script, 'utf8');
  await writeFile(script, source.replace(/^\/\/ ./, '// x').replace('Breaks Linux', 'Wrecks Linux'));
  expect(await help()).toContain('Wrecks Linux hosts');
});
