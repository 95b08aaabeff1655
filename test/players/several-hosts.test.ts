import { describe, expect, test } from 'vitest';
import { textScaffold } from '../../src/harness-text/scaffold.js';
import { readAction } from '../../src/harness-tools/action.js';
import { toolsScaffold } from '../../src/harness-tools/scaffold.js';
import { replayPlayer } from '../../src/players/replay/replay-player.js';
import { fixedScript, scriptPlayer } from '../../src/players/script/script-player.js';
import { playerKindOf } from '../../src/receipts/formats/player-kind.js';
import { stepsOf } from '../../src/receipts/formats/transcript.js';
import { stepOf } from '../../src/results/export/atif-step.js';
import { call, reply } from '../core/protocol/replies.js';
import { playAgent, recordedShell } from './agent/play-agent.js';
import { playOn } from './play.js';

const roles = ['web', 'db-1'];
const onDatabase = { kind: 'run', command: 'uptime', host: 'db-1' };
const finish = { kind: 'finish', summary: '', claims: [] };

describe.each([textScaffold, toolsScaffold])('the $name scaffold', (scaffold) => {
  const play = async (action, options = { roles }) => {
    const player = scriptPlayer('script', scaffold, fixedScript([[action], [finish]]));
    return (await playOn(player, { ...options, shell: recordedShell() })).transcript;
  };

  test('keeps the host through the reply, a replay and the export', async () => {
    const transcript = await play(onDatabase);
    expect(transcript.system).toContain('several hosts: `web`, `db-1`');
    const replayed = await playOn(
      replayPlayer(transcript, async () => {}),
      { roles, shell: recordedShell() },
    );
    for (const each of [transcript, replayed.transcript])
      expect(stepsOf(each)[0]).toMatchObject({ action: onDatabase, outcome: { kind: 'command' } });
    const [exported] = stepOf(transcript.turns[0], 1, playerKindOf(transcript), transcript.tools).tool_calls;
    expect(exported.arguments).toEqual({ command: 'uptime', host: 'db-1' });
  });

  test.each([undefined, 'db-2', 'web db-1'])('runs nothing for the host %s', async (host) => {
    const [{ problem, steps }] = (await play({ ...onDatabase, host })).turns;
    expect(steps).toEqual([]);
    expect(problem).toMatchObject({ kind: 'malformed', advice: expect.stringContaining('host') });
  });

  test('with one host, neither mentions nor takes a name', async () => {
    const { system, tools, turns } = await play({ ...onDatabase, host: 'main' }, { roles: ['main'] });
    expect(system + JSON.stringify(tools)).not.toMatch(/several hosts|`host`|"host"/);
    expect(turns[0].problem.kind).toBe('malformed');
  });
});

test("the text scaffold's example runs, and an unclosed block does not swallow the next", () => {
  const scaffold = textScaffold.onHosts(roles);
  expect(scaffold.parse(reply(scaffold.instructions)).actions[0]).toEqual({
    kind: 'run',
    command: 'hostname',
    host: 'web',
  });
  expect(scaffold.parse(reply('```run web\nid\n```run db-1\nid\n```')).problem.kind).toBe('malformed');
});

test('an agent names the host in a tool call or with --host', async () => {
  const { actions, log, transcript } = await playAgent(
    `"$BOXSCORE_RUN" uptime 2>&1; echo "status $?"; "$BOXSCORE_RUN" --host db-1 uptime`,
    { roles },
  );
  expect(actions).toEqual([onDatabase]);
  expect(log).toContain('The hosts are web, db-1.\nstatus 255');
  expect(readAction(call('run', { command: 'uptime', host: 'db-1' }), transcript.tools)).toEqual(onDatabase);
  expect(readAction(call('run', { command: 'uptime' }), transcript.tools).kind).toBe('invalid');
});

test('ATIF keeps the host of a call that never ran', async () => {
  const player = scriptPlayer(
    'script',
    toolsScaffold,
    fixedScript([[onDatabase, { ...onDatabase, host: 'db-2' }], [finish]]),
  );
  const { transcript } = await playOn(player, { roles, shell: recordedShell() });
  expect(transcript.turns[0].steps).toEqual([]);
  const [valid, invalid] = stepOf(transcript.turns[0], 1, playerKindOf(transcript), transcript.tools).tool_calls;
  expect([valid.arguments, invalid.arguments]).toEqual([{ command: 'uptime', host: 'db-1' }, {}]);
});
