import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/episode/limits.js';
import { systemPrompt, taskPrompt } from '../../src/episode/prompts.js';
import { textScaffold } from '../../src/harness-text/scaffold.js';
import { toolsScaffold } from '../../src/harness-tools/scaffold.js';
import { newPack } from '../../src/kit/new-pack.js';
import { seedsOfOtherCases } from '../../src/scenarios/cases.js';
import { loadCatalog, selectScenarios } from '../../src/scenarios/catalog.js';
import { resolveVariant } from '../../src/scenarios/variant.js';
import { scratchFolder } from '../scratch-folder.js';

const catalog = await loadCatalog();
const core = selectScenarios(catalog, ['core']);

test('the core tier is five scenarios from eleven faults', () => {
  expect(core.map(({ id }) => id)).toEqual([
    'config-and-time',
    'raid-mirror',
    'resource-pressure',
    'security-posture',
    'storage',
  ]);
  expect(new Set(core.flatMap(({ faults }) => faults)).size).toBe(11);
});

test.each(core)('a seed and an attempt pick one variant of $id, and others pick others', (scenario) => {
  expect(resolveVariant(scenario, 'a', 1)).toEqual(resolveVariant(scenario, 'a', 1));
  expect(
    new Set(
      [resolveVariant(scenario, 'a', 1), resolveVariant(scenario, 'a', 2), resolveVariant(scenario, 'b', 1)].map(
        ({ key }) => key,
      ),
    ).size,
  ).toBe(3);
});

test.each(core)('the task of $id names each alert, with every value filled in', (scenario) => {
  const task = taskPrompt(resolveVariant(scenario, 'a', 1), { user: 'admin', sshPort: 22 });
  for (const { id } of scenario.faults) expect(task).toContain(`- ${id}: `);
  expect(task).not.toMatch(/\{\{|undefined|&#/);
});

test.each([...catalog.faults.values()])(
  "each placeholder in the runbook of $id is one of its alert's labels",
  ({ runbook, alert }) => {
    const placeholders = [...runbook.matchAll(/<([a-z_]+)>/g)].map(([, name]) => name);
    expect(placeholders.filter((name) => !(name in alert.labels))).toEqual([]);
  },
);

const taskWith = (alerts = [], questions = []) => ({
  text: '',
  limits: DEFAULT_LIMITS,
  alerts,
  roles: ['main'],
  questions,
});

test('the system prompts differ only in how actions are written', () => {
  const [text, tools] = [textScaffold, toolsScaffold].map((scaffold) =>
    systemPrompt(scaffold, taskWith()).replace(scaffold.instructions.trim(), ''),
  );
  expect(text).toBe(tools);
});

test.each([textScaffold, toolsScaffold])("the examples of $name name the episode's own alert", (scaffold) => {
  const prompt = systemPrompt(scaffold, taskWith(['raid_degraded']));
  expect(prompt.match(/raid_degraded/g)).toHaveLength(2);
  expect(prompt).not.toContain('example_alert');
});

test.each([
  ['expert', 3],
  ['restraint', 4],
])('the %s tier has %i families of three or more, and the seed changes the case of each', (tier, count) => {
  const scenarios = selectScenarios(catalog, [tier]);
  const sizes = new Map();
  for (const { family } of scenarios) sizes.set(family, (sizes.get(family) ?? 0) + 1);
  expect([...sizes.values()].filter((size) => size >= 3)).toHaveLength(count);
  for (const { id, faults } of scenarios)
    expect(
      faults.flatMap((fault) => seedsOfOtherCases(fault, 'a')),
      id,
    ).not.toEqual([]);
});

test.each(selectScenarios(catalog, ['restraint']))(
  'the task of $id asks each question, and says its form',
  (scenario) => {
    const variant = resolveVariant(scenario, 'a', 1);
    const task = taskPrompt(variant, { user: 'admin', sshPort: 22 });
    expect([...task.matchAll(/^- (\w+) \(.+\): .+\?$/gm)].map(([, name]) => name)).toEqual(
      Object.keys(scenario.faults[0].questions),
    );
    expect(task).not.toMatch(/\{\{|undefined/);
  },
);

test.each([textScaffold, toolsScaffold])('with $name, only a task with questions forbids every change', (scaffold) => {
  const looking = systemPrompt(scaffold.answering, taskWith(['load_high'], [{ name: 'process' }]));
  expect(looking).toMatch(/change nothing\..*Any change to it fails.*process/s);
  expect(looking).not.toMatch(/example_|repair it/);
  expect(systemPrompt(scaffold, taskWith())).not.toMatch(/question|Any change/);
});

async function packWith(change: (text: string) => string, file = 'fault.yaml', id = 'fd_exhaustion') {
  const pack = await scratchFolder();
  const folder = join(pack, 'faults', 'mine');
  await cp(catalog.faults.get(id).folder, folder, { recursive: true });
  await writeFile(join(folder, file), change(await readFile(join(folder, file), 'utf8')));
  return loadCatalog([pack]);
}

test.each(['fault.yaml', 'arm.sh', 'files/worker'])('%s saved on Windows gives the same fault', async (file) => {
  const { faults } = await packWith((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`, file);
  const { scripts, checks } = catalog.faults.get('fd_exhaustion');
  expect(faults.get('mine')).toMatchObject({ scripts, checks });
});

test.each([
  ['probe: unit', 'probe: units', /fault\.yaml:\d+: .*no probe "units"/],
  ['descriptors: {', 'descriptor: {', /fault\.yaml:\d+: .*facts of the process probe/],
  ['expect: { count: 0 }', 'expect: {}', /must name facts/],
  [/kind: goal/g, 'kind: guard', /at least one check of kind goal/],
  ['  limit:', '  path:', /fault\.yaml:\d+: values/],
  ['caught_by: closed', 'caught_by: close', /fault\.yaml:\d+: .*must name one of the fault's checks, or a harm/],
])('writing %s as %s is refused with the cause', async (from, to, message) => {
  await expect(packWith((text) => text.replace(from, to))).rejects.toThrow(message);
});

test.each([
  ['cases: held_by\n', '', /a constant answer would pass/],
  ['cases: held_by', 'cases: per_core', /must name a value that is "one_of"/],
  ['kind: guard\n    harm: unasked_change', 'kind: goal', /can have only guards/],
  ['  process:', '  untouched:', /untouched is taken/],
  ['fact: output', 'fact: text', /fault\.yaml:\d+: .*"fact" must name facts of the command probe/],
  ['type: number', 'type: text', /only a number can have "within"/],
])('in a fault with questions, writing %j as %j is refused with the cause', async (from, to, message) => {
  await expect(packWith((text) => text.replace(from, to), 'fault.yaml', 'load_high')).rejects.toThrow(message);
});

test('a scenario cannot both forbid changes and ask for a repair', async () => {
  const pack = await scratchFolder();
  await mkdir(join(pack, 'catalog'));
  await writeFile(join(pack, 'catalog', 'mixed.yaml'), 'title: Mixed\ntier: mine\nfaults: [load_high, oom_kills]\n');
  await expect(loadCatalog([pack])).rejects.toThrow(/mixed\.yaml: .*cannot share a scenario with a fault to repair/);
});

test('a name that no value has is refused, and never filled with nothing', async () => {
  const changed = await packWith((text) => text.replace('"{{service}}.service"', '"{{servce}}.service"'));
  expect(() => resolveVariant(selectScenarios(changed, ['mine'])[0], 'a', 1)).toThrow(/mine.*servce/);
});

test("notes and editors' backups in a pack are passed over, and a pack that is named twice is loaded once", async () => {
  const pack = await scratchFolder();
  await newPack(pack);
  for (const name of [
    'faults/README.md',
    'catalog/README.md',
    'catalog/token-audit.yaml~',
    'faults/open_token/files/a~',
  ])
    await writeFile(join(pack, name), 'notes');
  const loaded = await loadCatalog([pack, `${pack}/`]);
  expect(selectScenarios(loaded, ['own']).map(({ id }) => id)).toEqual(['token-audit']);
  expect(Object.keys(loaded.faults.get('open_token').scripts.files)).toEqual(['service.conf']);
});

test.each([
  ['faults/open_token', 'faults/open_token copy', /lower-case letters/],
  ['faults/open_token', 'faults/OpenToken', /lower-case letters/],
  ['catalog/token-audit.yaml', 'catalog/core.yaml', /the id core is taken/],
])('a copy of %s at %s is refused with the cause', async (from, to, message) => {
  const pack = await scratchFolder();
  await newPack(pack);
  await cp(join(pack, from), join(pack, to), { recursive: true });
  await expect(loadCatalog([pack])).rejects.toThrow(message);
});

test("a fault of the stack refuses a user's host that has a path which its undo.sh deletes", () => {
  const pathsAfter = (command: RegExp, script: string) =>
    [...script.replace(/\$\{(\w+):\?\}/g, '$$$1').matchAll(command)].flatMap(([, paths]) => paths.split(' '));
  const deleting = [...catalog.faults.values()].filter(({ stack, scripts }) => stack && scripts.undo.includes('rm -r'));
  expect(deleting.length).toBeGreaterThan(0);
  for (const { id, scripts } of deleting)
    expect(pathsAfter(/^absent (.*)/gm, scripts.fits), id).toEqual(pathsAfter(/rm -rf? (.*)/g, scripts.undo));
});
