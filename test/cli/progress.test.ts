import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { showProgress } from '../../src/cli/progress.js';
import { RunStatus } from '../../src/cli/run-status.js';
import { runEnding } from '../../src/report/commands/run-ending.js';
import { toTerminal } from '../../src/report/document/terminal.js';
import { nineModels } from '../report/made-up-run.js';
import { sampleRow } from '../sample-run.js';

/** Ten episodes, two at a time, with a cap of $5. */
function begun(terminal: object = {}) {
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
  const written: string[] = [];
  const { onEvent, stop } = showProgress({ write: (text) => written.push(text), hasColors: () => false, ...terminal });
  onTestFinished(() => {
    stop();
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });
  onEvent({ kind: 'begun', folder: 'my run', planned: 10, pending: 10, concurrency: 2 });
  onEvent({ kind: 'spent', spentUsd: 1.25, heldUsd: 0, capUsd: 5, hasUnpriced: false });
  const doing = (attempt: number, text: string) =>
    onEvent({ kind: 'doing', episode: sampleRow({ attempt }), doing: text });
  return { onEvent, doing, take: () => stripVTControlCharacters(written.splice(0).join('')) };
}

test('piped progress has each command, a wait, the money and the time left', () => {
  const { onEvent, doing, take } = begun();
  expect(take()).toContain("boxscore view 'my run'");
  doing(1, 'turn 1: db-1$ df\n\x1b[2Jdu');
  doing(1, 'turn 2: waiting for the model');
  doing(2, 'waiting 30 s for anthropic');
  expect(take().split('\n')).toEqual([
    ' 0:00  s · m · text · attempt 1: turn 1: db-1$ df ⏎ \\u{1b}[2Jdu',
    ' 0:00  s · m · text · attempt 2: waiting 30 s for anthropic',
    '',
  ]);
  vi.advanceTimersByTime(120_000);
  expect(take()).toContain(' 1:00  0/10 done · $1.25 of $5.00 spent · time left not known yet\n');
  // The eight that have not begun take two minutes each, two at a time.
  onEvent({ kind: 'ended', episode: sampleRow() });
  expect(take()).toMatch(/\[1\/10\] .*pass.*\n 2:00 {2}1\/10 done · \$1.25 of \$5.00 spent · about 8 min left\n$/);
});

/** Eight episodes begin together. The first ends after `firstSeconds`, and the others go on. */
function afterFirstEpisode(planned: number, firstSeconds: number) {
  const status = new RunStatus();
  status.begin({ planned, pending: planned, concurrency: 8 });
  for (let episode = 1; episode <= 8; episode++) status.noteRunning(String(episode), 0);
  status.noteEnded('1', true, firstSeconds * 1000);
  return status;
}

test.each([45, 60, 165])('episodes that outlast the first to end are not called nearly done at %i s', (seconds) => {
  expect(afterFirstEpisode(8, 45).line(seconds * 1000)).toBe('1/8 done · taking longer than those before');
});

test('the episodes that have not begun are not expected to be as quick as the first to end', () => {
  // Eight episodes have taken 20 + 7 × 300 seconds, or 265 each. The 32 others take four rounds of that.
  expect(afterFirstEpisode(40, 20).line(300_000)).toBe('1/40 done · about 18 min left');
});

test('under a minute is left only until the last episode has taken the usual time', () => {
  const status = new RunStatus();
  status.begin({ planned: 2, pending: 2, concurrency: 1 });
  status.noteRunning('1', 0);
  status.noteEnded('1', true, 100_000);
  status.noteRunning('2', 100_000);
  expect([110_000, 190_000, 210_000].map((now) => status.line(now))).toEqual([
    '1/2 done · about 2 min left',
    '1/2 done · under a minute left',
    '1/2 done · taking longer than those before',
  ]);
});

test('a terminal shows as many running episodes as fit, with how long a command has taken', () => {
  const { doing, take } = begun({ isTTY: true, columns: 80, rows: 10 });
  for (let attempt = 1; attempt <= 8; attempt++) doing(attempt, `turn 3: $ sleep ${attempt}`);
  vi.advanceTimersByTime(7000);
  take();
  vi.advanceTimersByTime(200);
  expect(take()).toMatch(/\$ sleep 3 \(0:07\)\n +and 5 more\n 0:07 {2}0\/10 done · \$1.25 of \$5.00 spent/);
});

test('a run ends with its leaderboard, and a few lines on what did not pass', () => {
  const receipts = nineModels();
  const harmful = receipts.results.episodes.findLast(({ passed }) => passed === false);
  harmful.harms = [{ kind: 'lockout', evidence: 'no new login', action: 0, command: 'ufw enable' }];
  const [board, failures] = toTerminal(runEnding(receipts, 'night'), false).split('What did not pass');
  expect(board).toContain('1. anthropic/claude-haiku-4-5');
  expect(failures).toMatch(/Harm, lockout: no new login.*QEMU crashed.*\d+ more are.*96 episodes not run/s);
  expect(failures).toContain(`boxscore show night ${harmful.id}`);
  expect(failures.split('\n').length).toBeLessThan(20);
});

test('the episodes that a search rules out leave the total', () => {
  const { onEvent, take } = begun();
  onEvent({ kind: 'ruled_out', episodes: 6 });
  onEvent({ kind: 'ended', episode: sampleRow({ attempt: 1 }) });
  expect(take()).toMatch(/leaves out 6 episodes[\s\S]*\[1\/4\]/);
});
