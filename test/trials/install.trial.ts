// Installs the package in four ways, as a user who is not root, and runs each on an image that this user imported.
// The git URL is of the last commit. Started by root, the user is nobody.
import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Cache } from '../../src/hosts/lab/cache.js';
import { ensureImage } from '../../src/hosts/lab/image.js';
import { fetchPackages, identityWith } from '../../src/hosts/lab/packages/added-packages.js';
import { newPack } from '../../src/kit/new-pack.js';
import { readReceipt } from '../../src/receipts/folder/read-receipt.js';
import { loadCatalog, selectScenarios } from '../../src/scenarios/catalog.js';
import { controlTurns } from '../../src/scenarios/controls.js';
import { packageSetsOf } from '../../src/scenarios/lease-requirements.js';
import { DEFAULT_SEED, resolveVariant } from '../../src/scenarios/variant.js';
import { boxscore } from '../cli/boxscore.js';
import { CHECKOUT, packInto, typeCheckExample } from '../install/package.js';
import { startStandIn } from '../support/stand-in/server.js';

const NOBODY = 65_534;
const isRoot = process.getuid() === 0;
const ONE_EPISODE = ['--model', 'script/reference', '--scaffold', 'text', '--concurrency', '1'];
const WAYS = ['tarball-global', 'tarball-project', 'git-global', 'git-project'];
const [incident] = selectScenarios(await loadCatalog(), ['cache-full']);

let home: string;
let identities: { plain: string; withPackages: string };
/** By way of installing, the command. The installs go on while the first VM boots. */
const commands: Record<string, Promise<string>> = {};

function asUser(program: string, words: string[], cwd = home, variables = {}) {
  const network = Object.entries(process.env).filter(([name]) => /proxy$|CA_CERTS$|^npm_config_registry$/i.test(name));
  const env = { ...Object.fromEntries(network), HOME: home, PATH: `${home}/bin:${process.env.PATH}`, ...variables };
  return execa(program, words, { cwd, env, extendEnv: false, ...(isRoot && { uid: NOBODY, gid: NOBODY }) });
}

async function install(way: string, tarball: string) {
  const [source, place] = way.split('-');
  const folder = join(home, way);
  const from = source === 'git' ? `git+file://${home}/boxscore.git` : tarball;
  await asUser('git', ['init', '-q', folder]);
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.org'];
  await asUser('git', [...author, 'commit', '-q', '--allow-empty', '-m', 'Start'], folder);
  if (place === 'project') await asUser('npm', ['init', '--yes'], folder);
  await asUser('npm', ['install', ...(place === 'global' ? ['--global', '--prefix', folder] : []), from], folder);
  await asUser('chmod', ['-R', 'a-w', place === 'global' ? 'lib' : 'node_modules'], folder);
  return join(folder, place === 'global' ? 'bin/boxscore' : 'node_modules/.bin/boxscore');
}

beforeAll(async () => {
  home = await mkdtemp(join(tmpdir(), 'boxscore-home-'));
  // The user can neither build an image nor fetch a package.
  await mkdir(join(home, 'bin'));
  await writeFile(join(home, 'bin/mmdebstrap'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  await newPack(join(home, 'pack'));
  const fault = join(home, 'pack/faults/open_token/fault.yaml');
  await writeFile(fault, (await readFile(fault, 'utf8')).replace('packages: []', 'packages: [ed]'));
  await execa('git', ['clone', '-q', '--bare', '--no-hardlinks', CHECKOUT, join(home, 'boxscore.git')]);
  const image = await ensureImage(new Cache(), 'bookworm', undefined, console.error);
  for (const names of packageSetsOf(incident)) await fetchPackages(image, names);
  const [tarball, exported] = await Promise.all([
    packInto(home),
    boxscore(['lab', 'export', 'lab.zip', '--pack', 'pack'], { cwd: home }),
  ]);
  expect(exported.exitCode, exported.stderr).toBe(0);
  identities = { plain: image.identity, withPackages: identityWith(image, [await fetchPackages(image, ['ed'])]) };
  if (isRoot) await execa('chown', ['-R', `${NOBODY}:${NOBODY}`, home]);

  let earlier: Promise<unknown> = Promise.resolve();
  for (const way of WAYS) {
    commands[way] = earlier.then(() => install(way, tarball));
    earlier = commands[way].catch(() => {});
  }
  await asUser(await commands[WAYS[0]], ['lab', 'import', 'lab.zip']);
  return async () => {
    await earlier;
    await execa('chmod', ['-R', 'u+w', home]);
    await rm(home, { recursive: true });
  };
});

test('a gate that could not write its record is refused before it starts', async () => {
  await expect(asUser(await commands[WAYS[0]], ['gate', 'fd_exhaustion'])).rejects.toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--no-record'),
  });
});

test.each(['tarball-global', 'git-project'])(
  '%s: the example agent passes an incident, in its sandbox',
  async (way) => {
    const repairs = controlTurns('reference', resolveVariant(incident, DEFAULT_SEED, 1))
      .flat()
      .flatMap((action) => (action.kind === 'run' ? action.command : []));
    const model = await startStandIn('chat', ({ turn }) => ({ text: repairs[turn] ?? 'DONE\nRepaired.' }), null);
    onTestFinished(() => model.close());
    const command = await commands[way];
    const cwd = join(home, way);
    const installed = join(cwd, way.endsWith('global') ? 'lib' : '.', 'node_modules/boxscore');
    await asUser('cp', [join(installed, 'examples/agent/my-agent.mjs'), '.'], cwd);
    const ladder = {
      models: [{ ...model.entry, id: 'stand-in' }],
      scenarios: [incident.id],
      scaffolds: ['mine'],
      agents: { mine: { exec: './my-agent.mjs' } },
    };
    await writeFile(join(cwd, 'ladder.yaml'), JSON.stringify(ladder));
    await asUser(command, ['run', 'ladder.yaml', '--out', 'incident'], cwd);
    const out = join(cwd, 'incident');
    expect((await readReceipt(out, 'results')).episodes).toMatchObject([
      { scaffold: 'mine', passed: true, ungated: [], impact: { lost_writes: 0 } },
    ]);
    expect((await readReceipt(out, 'run')).plan.agents).toMatchObject({ mine: { sandboxed: true } });
    await asUser(command, ['verify', 'incident'], cwd);
  },
);

test('imported packages give the same identity, and too small a cap leaves no snapshot', async () => {
  const words = ['run', ...ONE_EPISODE, '--pack', 'pack', '--scenario', 'open_token', '--out', 'run'];
  const { stderr } = await asUser(await commands[WAYS[0]], words, home, { BOXSCORE_CACHE_MAX: '1MB' });
  expect((await readReceipt(join(home, 'run'), 'results')).episodes).toMatchObject([{ passed: true }]);
  expect(identities.withPackages).toContain('+packages-');
  expect((await readReceipt(join(home, 'run'), 'run')).starts).toMatchObject([{ hosts: identities.withPackages }]);
  expect(stderr).toContain('more than BOXSCORE_CACHE_MAX');
  const kinds = (await readdir(join(home, '.cache/boxscore'))).map((name) => name.split('-')[0]);
  expect(new Set(kinds.filter((kind) => kind !== 'accelerator'))).toEqual(new Set(['base', 'image', 'packages']));
});

test("a project's copy of the example passes a strict type check", async () => {
  await commands['tarball-project'];
  const project = join(home, 'tarball-project');
  await cp(join(project, 'node_modules/boxscore/examples/library/one-episode.mjs'), join(project, 'one-episode.mjs'));
  expect(await typeCheckExample(project)).toBe('');
});

test.each(WAYS)('%s: an episode is scored, on gated faults and the same image', async (way) => {
  const cwd = join(home, way);
  await asUser(await commands[way], ['run', ...ONE_EPISODE, '--scenario', 'fd_exhaustion', '--out', 'run'], cwd);
  const out = join(cwd, 'run');
  expect((await readReceipt(out, 'results')).episodes).toMatchObject([{ passed: true, ungated: [] }]);
  expect((await readReceipt(out, 'run')).starts).toMatchObject([{ commit: null, hosts: identities.plain }]);
  expect(await readFile(join(out, 'report.html'), 'utf8')).toContain('fd_exhaustion');
  await asUser(await commands[way], ['verify', 'run'], cwd);
});
