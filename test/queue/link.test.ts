import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { Calls } from '../../src/queue/calls.js';
import { Link } from '../../src/queue/link.js';
import { Patched } from '../../src/queue/patch.js';

const BEAT_MS = 2000;

/** Two ends of a link, whose letters lie in `mail` until they are delivered. */
function linked() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const mail = [];
  const post = { isUp: true, address: { silenceSeconds: 30 }, forget() {} };
  const links = [0, 1].map(
    (side) => new Link({ ...post, send: (_box, letter) => mail.push({ to: 1 - side, letter }) }, 'link', 'peer'),
  );
  const deliver = ({ to, letter }) => links[to].receive(letter);
  const runFor = async (beats: number) => {
    for (let beat = 0; beat < beats; beat++) {
      await vi.advanceTimersByTimeAsync(BEAT_MS);
      mail.splice(0).forEach(deliver);
    }
  };
  return { links, mail, deliver, runFor };
}

test('whatever is lost, repeated or overtaken, each message arrives once and in order', async () => {
  const step = fc.tuple(fc.constantFrom('send', 'send', 'deliver', 'repeat', 'lose', 'beat'), fc.nat(9));
  const steps = fc.array(step, { minLength: 20, maxLength: 60 });
  await fc.assert(
    fc.asyncProperty(steps, async (drawn) => {
      const { links, mail, deliver, runFor } = linked();
      const [sent, got] = [0, 1].map(() => [[], []]);
      for (const side of [0, 1]) links[side].onMessage = (message) => got[1 - side].push(message);
      let beats = 0;
      for (const [place, [kind, pick]] of drawn.entries()) {
        if (kind === 'send') {
          sent[pick % 2].push(place);
          links[pick % 2].send(place);
        }
        await vi.advanceTimersByTimeAsync(kind === 'beat' && beats++ < 10 ? BEAT_MS : 0);
        const letter = mail[pick % mail.length];
        if (letter && (kind === 'deliver' || kind === 'lose')) mail.splice(mail.indexOf(letter), 1);
        if (letter && (kind === 'deliver' || kind === 'repeat')) deliver(letter);
      }
      await runFor(4);
      vi.clearAllTimers();
      expect(got).toEqual(sent);
    }),
  );
});

test.each([
  ['a call that does not fit', (asking) => asking.ask('double', 'two')],
  ['an answer that does not fit', (asking) => asking.ask('double', 0.25)],
  ['an unknown call', (asking) => asking.ask('constructor', 1)],
])('%s ends the link, with the cause', async (_name, ask) => {
  const { links, runFor } = linked();
  const table = { double: { given: z.number(), answer: z.int() } };
  const [asking] = links.map((link) => new Calls(link, { ours: table, theirs: table }, { double: async (n) => 2 * n }));
  const good = asking.ask('double', 2);
  await runFor(3);
  expect(await good).toBe(4);
  const bad = ask(asking).catch(({ message }) => message);
  await runFor(3);
  expect(await bad).toContain('a message could not be read');
  expect(links.map(({ ended }) => ended.aborted)).toEqual([true, true]);
});

test('an outage is borne for five minutes, and then ends the link', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const link = new Link({ isUp: false, address: { silenceSeconds: 30 }, send() {}, forget() {} }, 'link', 'peer');
  vi.advanceTimersByTime(300_000);
  expect(link.ended.aborted).toBe(false);
  vi.advanceTimersByTime(BEAT_MS);
  expect(link.farewell).toMatchObject({ kind: 'given_up', reason: 'no queue for 300 seconds' });
});

test('patches rebuild each state of a receipt, and carry only what is new', () => {
  const [sender, receiver] = [new Patched(), new Patched()];
  // The two faces share their first half, so the patch begins in the middle of a character.
  for (const turns of [['x'.repeat(500)], ['x'.repeat(500), '😀'], ['x'.repeat(500), '😁'], []]) {
    const patch = JSON.parse(JSON.stringify(sender.patchTo({ turns })));
    expect(receiver.apply(patch)).toEqual({ turns });
    if (turns.length > 1) expect(patch.add.length).toBeLessThan(10);
  }
});
