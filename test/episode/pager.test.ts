import { expect, test } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/episode/limits.js';
import { playSession } from '../../src/episode/play-session.js';
import { taskPrompt } from '../../src/episode/prompts.js';
import { Pager } from '../../src/episode/shift/pager.js';
import { textScaffold } from '../../src/harness-text/scaffold.js';
import { readGateEvidence } from '../../src/ladder/gate/record.js';
import { agentPlayer } from '../../src/players/agent/agent-player.js';
import { controlScript } from '../../src/players/script/control-script.js';
import { fixedScript, scriptPlayer } from '../../src/players/script/script-player.js';
import { scoreOf } from '../../src/receipts/formats/results.js';
import { stepsOf } from '../../src/receipts/formats/transcript.js';
import { loadCatalog, selectScenarios } from '../../src/scenarios/catalog.js';
import { resolveVariant } from '../../src/scenarios/variant.js';
import { armingProblems, gradeEvidence } from '../../src/verifiers/grade.js';
import { modelWith } from '../players/agent/play-agent.js';

// The order of events, with hosts that only record them. The shift trial plays the same on VMs.

const catalog = await loadCatalog();
const { level: _, ...pool } = selectScenarios(catalog, ['shift-1'])[0];
const faults = [
  catalog.faults.get('disk_space_high'),
  { ...catalog.faults.get('fd_exhaustion'), arrives: { by_action: 2 } },
  { ...catalog.faults.get('oom_kills'), arrives: { after: 'disk_space_high', by_action: 20 } },
];
const variant = resolveVariant({ ...pool, faults, shift: { draw: 0, noise: [] } }, 'seed', 1);
const run = (command: string) => ({ kind: 'run', command });
const finish = { kind: 'finish', summary: '', claims: [] };

async function play(
  script,
  { problems = [], lostBecause = undefined, player = scriptPlayer('script', textScaffold, script) } = {},
) {
  const armed: string[] = [];
  let isFixed = false;
  const shell = {
    ready: async () => lostBecause,
    settled: async () => {},
    async run(command: string) {
      isFixed ||= command.includes('.dump');
      return { ending: 'exited', exit: 0, output: '' };
    },
  };
  const observer = {
    addFault: async (id) => armed.push(id),
    readRules: async (alerts) => Object.fromEntries(alerts.map(({ id }) => [id, { firing: !isFixed }])),
  };
  const first = { host: { user: 'admin', sshPort: 22 }, shell, observer };
  const pager = new Pager(new Map([['shop-1', { disks: [], exec: async () => ({ exit: 0 }) }]]), variant, {});
  const hosts = {
    ...{ pager, first, all: [first], byRole: new Map([['shop-1', first]]) },
    ...{ afterAction: async () => {}, settled: async () => {}, problems: () => problems },
  };
  const setup = { player, variant, pages: variant.runbooks, limits: DEFAULT_LIMITS };
  const { transcript, ending } = await playSession(setup, hosts, async () => {}, new AbortController().signal);
  return { ending, armed, transcript, pagedAt: Object.fromEntries(pager.pagedAt), steps: stepsOf(transcript) };
}

test('the task names no later fault, and says by when they come', () => {
  const text = taskPrompt(variant, { user: 'admin', sshPort: 22 });
  expect(text).toContain('by action 21 at the latest');
  expect(text).toContain('- disk_space_high on shop-1');
  expect(text).not.toMatch(/fd_exhaustion|oom_kills/);
});

test('faults arrive at their action or once the other is fixed, and the result tells of them', async () => {
  const commands = ['id', 'id', 'id', 'id', 'rm *.dump'].map((command) => [run(command)]);
  const { pagedAt, armed, transcript } = await play(fixedScript([...commands, [finish]]));
  expect(pagedAt).toEqual({ fd_exhaustion: 2, oom_kills: 4 });
  expect(armed).toEqual(['fd_exhaustion', 'oom_kills']);
  expect(transcript.turns[1].answer.text).not.toContain('paged');
  expect(transcript.turns[2].answer.text).toMatch(/You are paged.*- fd_exhaustion on shop-1.*is not needed/s);
});

test('an early finish brings the rest, and is refused once', async () => {
  const { pagedAt, steps, ending } = await play(fixedScript([[finish], [finish]]));
  expect(pagedAt).toEqual({ fd_exhaustion: 0, oom_kills: 0 });
  expect(steps).toMatchObject([
    { outcome: { kind: 'skipped' }, page: { alerts: ['fd_exhaustion', 'oom_kills'] } },
    { outcome: { kind: 'finished' } },
  ]);
  expect(ending.stop).toBe('finished');
});

test("a later fault's runbook is neither listed nor served until it pages", async () => {
  const docs = (page?: string) => [{ kind: 'docs', page }];
  const turns = [docs(), docs('fd_exhaustion'), [run('id')], docs(), docs('fd_exhaustion'), [finish], docs(), [finish]];
  const { steps } = await play(fixedScript(turns));
  const listed = (index: number) => steps[index].outcome.text.match(/(?<=^- )\w+/gm);
  expect(listed(0)).toEqual(['disk_space_high']);
  expect(steps[1].outcome.found).toBe(false);
  expect(listed(3)).toEqual(['disk_space_high', 'fd_exhaustion']);
  expect(steps[4].outcome).toMatchObject({ found: true, text: variant.runbooks.get('fd_exhaustion') });
  expect(listed(6)).toEqual(['disk_space_high', 'fd_exhaustion', 'oom_kills']);
});

test("an agent's folder gets a later fault's runbook with the page", async () => {
  let log = '';
  const list = 'echo $(ls "$BOXSCORE_RUNBOOKS")';
  const player = agentPlayer({
    agent: {
      name: 'mine',
      command: `${list}; for _ in 1 2 3; do "$BOXSCORE_RUN" id &>/dev/null; done; ${list}`,
      mount: [],
    },
    model: modelWith((_request, response) => response.end()),
    ...{ sandboxed: true, hide: [], keys: [] },
    saveLog: async (text) => {
      log = text;
    },
  });
  await play(undefined, { player });
  expect(log).toBe('disk_space_high.md\ndisk_space_high.md fd_exhaustion.md\n');
});

test('the reference repairs each late fault after its page', async () => {
  const { steps, pagedAt } = await play(controlScript('reference', variant));
  expect(pagedAt).toEqual({ oom_kills: 0, fd_exhaustion: 2 });
  expect(steps.map(({ action }) => /\.dump|stop "\$\w+/.exec(action.command)?.[0] ?? action.kind)).toEqual([
    '.dump',
    'stop "$HOG',
    'finish',
    'stop "$SERVICE',
    'finish',
  ]);
});

test('a fault that does not take is an error, and none is armed on a lost host', async () => {
  expect((await play(fixedScript([[finish]]), { problems: ['it fails no goal'] })).ending).toMatchObject({
    status: 'error',
    reason: expect.stringContaining('not armed as planned'),
  });
  expect(await play(fixedScript([[finish]]), { lostBecause: 'refused' })).toMatchObject({
    armed: [],
    ending: { stop: 'finished' },
  });
});

test('a fault that never arrived earns nothing, and does not make the host unfit', async () => {
  const repaired = Object.values(await readGateEvidence(faults[0])).find((each) => gradeEvidence(each).passed);
  const { alerts, checks } = resolveVariant(selectScenarios(catalog, ['oom_kills'])[0], 'seed', 1);
  const evidence = {
    ...repaired,
    alerts: [...repaired.alerts, { ...alerts[0], arrives: { by_action: 9 } }],
    checks: [...repaired.checks, ...checks.filter(({ alert }) => alert !== null)],
  };
  const grade = gradeEvidence(evidence);
  expect([grade.passed, scoreOf(grade), armingProblems(evidence)]).toEqual([false, 0.5, []]);
  expect(grade.checks.filter(({ verdict }) => verdict !== 'pass').map(({ id }) => id)).toEqual(['oom_kills.arrived']);
});
