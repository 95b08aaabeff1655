import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readRunReceipts } from '../../src/receipts/folder/stored-run.js';
import { boxscore } from '../cli/boxscore.js';
import { scratchFolder } from '../scratch-folder.js';
import { acting } from '../support/stand-in/acting.js';
import { isCheck, passingFaults, standInApis, standInUsage, startStandIn } from '../support/stand-in/server.js';
import { finish, run } from '../vm/operator.js';

const FAULT = 'ssh_config_unapplied';
const [PRICE, CAP] = [1, 2];
const COMMANDS = {
  repairs: ['sshd -t', 'systemctl reload ssh'],
  // An episode that is cut short between these two commands leaves an outage.
  restarts: ['systemctl stop shop-web', 'systemctl start shop-web && systemctl reload ssh'],
  idles: ['uptime', 'true'],
};
/**
 * Each conversation gets its answers in this order, again and again: one call in ten fails in each of five ways.
 * If two shared one cycle, timing could give one of them five failures in a row, which rightly freezes its model.
 */
const PATTERN = ['badGateway', 'gatewayTimeout', null, 'brokenStream', null, null, 'overload', 'throttled', null, null];

async function runLadder(isFlaky: boolean) {
  const seen = { calls: 0, billed: 0, faults: new Map<string, number>() };
  const servers = [];
  for (const api of standInApis) {
    const places = new Map<string, number>();
    const server = await startStandIn(api, (request) => {
      const conversation = `${request.model} ${request.hasTools}`;
      const place = places.get(conversation) ?? 3 * places.size;
      places.set(conversation, place + 1);
      const fault = isFlaky ? PATTERN[place % PATTERN.length] : null;
      seen.calls += 1;
      // The provider bills every call in full, except a throttled one.
      if (fault !== 'throttled') seen.billed += ((standInUsage.input + standInUsage.output) * PRICE) / 1e6;
      if (fault) {
        seen.faults.set(`${api} ${fault}`, (seen.faults.get(`${api} ${fault}`) ?? 0) + 1);
        return passingFaults[fault];
      }
      if (isCheck(request)) return { text: 'OK' };
      if (request.model === 'judge') return { text: '{"statements": []}' };
      const command = COMMANDS[request.model][request.turn];
      return acting([command ? run(command) : finish(FAULT, 'fixed', 'The alert is resolved.')], request.hasTools);
    });
    onTestFinished(() => server.close());
    servers.push(server);
  }
  const entry = (server, id, name) => ({ ...server.entry, id, name, price: { input: PRICE, output: PRICE } });
  const models = servers.flatMap((server) =>
    Object.keys(COMMANDS).map((name) => entry(server, `${name}-${server.entry.api}`, name)),
  );
  models.push(entry(servers[0], 'idles-again', 'idles'));

  const cwd = await scratchFolder();
  const ladder = { models, judge: entry(servers[1], 'judge', 'judge'), scenarios: FAULT };
  await writeFile(join(cwd, 'ladder.yaml'), JSON.stringify(ladder));
  const flags = ['--out', 'night', '--concurrency', '2', '--max-cost', `${CAP}`, '--max-output-tokens', '2000'];
  const { exitCode, stderr } = await boxscore(['run', 'ladder.yaml', ...flags], { cwd, env: servers[0].env });
  expect(exitCode, stderr).toBe(0);
  expect(servers.flatMap(({ rejections }) => rejections)).toEqual([]);
  const verified = await boxscore(['verify', 'night'], { cwd });
  expect(verified.exitCode, verified.stdout + verified.stderr).toBe(0);

  const { results, spending } = await readRunReceipts(join(cwd, 'night'));
  const verdicts = results.episodes.map(({ id, status, stop, passed, alerts, harms, findings, try: tries }) => ({
    ...{ id, status, stop, passed, alerts, tries },
    kinds: [...harms, ...findings].map(({ kind }) => kind),
  }));
  return { ...seen, verdicts, spending };
}

test('a priced ladder against flaky providers ends at its first start, within its cap, with unchanged verdicts', async () => {
  const flaky = await runLadder(true);
  const { spent_usd, held_usd, open } = flaky.spending;
  const passed = flaky.verdicts.filter((verdict) => verdict.passed).length;
  console.log({ passed, calls: flaky.calls, faults: flaky.faults, heldCalls: open.length });
  console.log({ billed: flaky.billed, spent_usd, held_usd, cap: CAP });

  expect(flaky.faults.size).toBe(standInApis.length * Object.keys(passingFaults).length);
  expect(flaky.billed).toBeLessThanOrEqual(spent_usd + held_usd);
  expect(spent_usd + held_usd).toBeLessThanOrEqual(CAP);
  expect(flaky.verdicts).toHaveLength(20);
  for (const verdict of flaky.verdicts)
    expect(verdict).toMatchObject({ status: 'scored', tries: 1, passed: !verdict.id.includes('idles') });
  expect(flaky.verdicts).toEqual((await runLadder(false)).verdicts);
});
