import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Books } from '../../src/records/books.js';
import { openPurse } from './open-purse.js';

const reply = (costUsd: number | null) => ({ kind: 'reply', reply: {}, costUsd });
const failure = (billed: string, kind = 'transient') => ({ kind: 'failure', failure: { billed, kind } });
const call = async (account, worst: number | null, outcome) => (await account.reserve(worst)).settle(outcome);

test('however calls overlap, and wherever a kill comes, the ledger covers the true bill and stays within the cap', async () => {
  const planned = fc.record({
    model: fc.constantFrom('a', 'b', 'c'),
    worst: fc.integer({ min: 1, max: 9 }),
    cost: fc.nat(9),
    end: fc.constantFrom('reply', 'no usage', 'refused', 'dropped', 'abandoned'),
  });
  const starts = fc.array(fc.array(planned, { minLength: 1 }), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), starts, async (scheduler, calls) => {
      const pause = () => scheduler.schedule(Promise.resolve());
      let [ledger, billed] = [[], 0];
      for (const start of calls) {
        const { account, books, lines } = openPurse(20, ledger, pause);
        const work = start.map(async ({ model, worst, cost, end }) => {
          await pause();
          const own = account(model);
          const hold = await own.reserve(worst);
          if (!hold) return;
          const bill = end === 'refused' ? 0 : Math.min(cost, worst);
          billed += bill;
          expect(billed).toBeLessThanOrEqual(books.committedUsd());
          await pause();
          const ends = {
            reply: reply(bill),
            'no usage': reply(null),
            refused: failure('no'),
            dropped: failure('unknown'),
          };
          await (end === 'abandoned' ? own.close() : hold.settle(ends[end]));
        });
        await scheduler.waitFor(Promise.all(work));
        ledger = lines;
      }
      expect(ledger.length).toBeGreaterThan(0);
      const read = new Books();
      for (const line of ledger) {
        read.enter(line);
        expect(read.spending.spent_usd + read.spending.held_usd).toBeLessThanOrEqual(20);
      }
      expect(billed).toBeLessThanOrEqual(read.spending.spent_usd + read.spending.held_usd);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a call that fits once another has settled waits for it, unless the run is stopped', async () => {
  const [{ account, lines }, stop] = [openPurse(10), new AbortController()];
  const first = await account().reserve(8);
  const [stopped, second] = [account('m', 'episode', stop.signal).reserve(8), account().reserve(8)];
  stop.abort();
  await Promise.all([expect(stopped).rejects.toThrow('aborted'), first.settle(reply(1))]);
  expect(await second).not.toBeNull();
  expect(lines.map(({ kind }) => kind)).toEqual(['hold', 'settlement', 'hold']);
});

test('an unknown bill stays held and freezes its model, but for a conversation that is going well', async () => {
  const { account, books } = openPurse(null);
  const [unlucky, talking] = [account(), account()];
  await call(talking, 3, reply(1));
  await call(unlucky, 3, failure('unknown'));
  expect(books.spending).toMatchObject({ spent_usd: 1, held_usd: 3 });
  expect([await unlucky.reserve(3), await account().reserve(3), unlucky.refusal]).toEqual([null, null, 'frozen']);
  await call(account('other'), 3, reply(1));
  await call(talking, 3, failure('no'));
  expect(await talking.reserve(3)).toBeNull();
});

test.each([
  ['a free call that timed out', 'episode', 0, failure('unknown'), 0],
  ['a call with no price that timed out', 'episode', null, failure('unknown'), 0],
  ['a rate limit', 'episode', 3, failure('no'), 0],
  ['a reply with no usage', 'episode', 3, reply(null), 3],
  ['an overflow inside a stream', 'episode', 3, failure('unknown', 'context_overflow'), 3],
  ["a judge's timeout", 'judge', 3, failure('unknown'), 3],
  ["a check's timeout", 'check', 3, failure('unknown'), 3],
])('%s freezes nothing', async (_what, purpose, worst, outcome, held_usd) => {
  const { account, books } = openPurse(null);
  await call(account('m', purpose), worst, outcome);
  expect(books.spending).toMatchObject({ spent_usd: 0, held_usd });
  expect(await account().reserve(worst)).not.toBeNull();
});

test('a hold that is never settled counts as spent, keeps nobody waiting and freezes nothing', async () => {
  const { account, lines } = openPurse(10);
  const abandoned = account();
  await abandoned.reserve(8);
  const waiting = account().reserve(8);
  abandoned.close();
  expect(await waiting).toBeNull();

  const next = openPurse(10, lines);
  expect(next.books.spending).toMatchObject({ spent_usd: 8, held_usd: 0 });
  expect(await next.account().reserve(2)).not.toBeNull();
  expect(await openPurse(1, lines).account().reserve(0)).not.toBeNull();
});

test('an unknown price passes only without a cap, and its cost is not zero', async () => {
  const { account, books } = openPurse(null);
  await call(account(), null, reply(null));
  expect(books.spending.models).toEqual([{ model: 'm', calls: 1, spent_usd: null, held_usd: 0 }]);
  expect(await openPurse(10).account().reserve(null)).toBeNull();
});
