import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Purse } from '../../src/ladder/purse.js';
import type { CallOutcome } from '../../src/protocol/model.js';

const reply = (costUsd: number | null) => ({ kind: 'reply', costUsd }) as CallOutcome;
const failure = (billed: string) => ({ kind: 'failure', failure: { billed } }) as CallOutcome;

function open(cap: number | null, earlier = { spent_usd: 0, held_usd: 0 }) {
  const saved = [earlier];
  return { saved, purse: new Purse(cap, earlier, async (spending) => void saved.push(spending)) };
}

test('money spent and held never passes the cap, however calls overlap', async () => {
  const calls = fc.array(fc.tuple(fc.integer({ min: 1, max: 9 }), fc.option(fc.nat(9))), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), calls, async (scheduler, planned) => {
      const { purse, saved } = open(20);
      let billed = 0;
      const work = planned.map(async ([worst, cost]) => {
        const hold = await purse.account().reserve(worst);
        if (!hold) return;
        billed += Math.min(cost ?? worst, worst);
        await scheduler.schedule(Promise.resolve());
        await hold.settle(reply(cost === null ? null : Math.min(cost, worst)));
      });
      await scheduler.waitFor(Promise.all(work));
      expect(billed).toBeLessThanOrEqual(20);
      expect(saved.length).toBeGreaterThan(1);
      for (const { spent_usd, held_usd } of saved) expect(spent_usd + held_usd).toBeLessThanOrEqual(20);
    }),
    { seed: 1 },
  );
});

test('a call that fits once another has settled waits for it', async () => {
  const { purse } = open(10);
  const first = await purse.account().reserve(8);
  const second = purse.account().reserve(8);
  await first?.settle(reply(1));
  expect(await second).not.toBeNull();
});

test('the hold is saved before the call, and stays when the bill is unknown', async () => {
  const { purse, saved } = open(10);
  const hold = await purse.account().reserve(3);
  expect(saved.at(-1)).toEqual({ spent_usd: 0, held_usd: 3 });
  await hold?.settle(failure('unknown'));
  await (await purse.account().reserve(4))?.settle(failure('no'));
  expect(saved.at(-1)).toEqual({ spent_usd: 0, held_usd: 3 });
});

test('a call that is never settled stays held, and keeps nobody waiting', async () => {
  const { purse } = open(10);
  const abandoned = purse.account();
  await abandoned.reserve(8);
  const waiting = purse.account().reserve(8);
  abandoned.close();
  expect(await waiting).toBeNull();
});

test('what an earlier start spent or held counts, and free calls still go through', async () => {
  const account = open(10, { spent_usd: 5, held_usd: 4 }).purse.account();
  expect(await account.reserve(0)).not.toBeNull();
  expect(await account.reserve(2)).toBeNull();
  expect(account.refused).toBe(true);
});

test('an unknown price passes only without a cap', async () => {
  expect(await open(null).purse.account().reserve(null)).not.toBeNull();
  expect(await open(10).purse.account().reserve(null)).toBeNull();
});
