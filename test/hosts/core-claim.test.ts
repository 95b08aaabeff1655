import { once } from 'node:events';
import { setTimeout as sleep, setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { withAwakeTimeout } from '../../src/core/util/awake-time.js';
import { Semaphore } from '../../src/core/util/semaphore.js';
import { CoreClaim, hostClockMs } from '../../src/hosts/core-claim.js';
import { Prober } from '../../src/verifiers/prober.js';
import { LOGIN } from '../../src/verifiers/requests.js';

function onOneCore() {
  const cores = new Semaphore(1);
  const events: string[] = [];
  const claim = (signal = new AbortController().signal) => new CoreClaim(cores, signal);
  const note = (name: string) => async () => void events.push(name);
  return { events, claim, note };
}

function blocker() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, wait: () => opened };
}

test('a large request is not passed by small ones, and one that gives up lets them through', async () => {
  const memory = new Semaphore(4);
  const stop = new AbortController();
  await memory.acquire(2);
  const large = memory.acquire(4, stop.signal);
  const small = memory.acquire(1).then(() => 'granted');
  expect(await Promise.race([small, tick('waiting')])).toBe('waiting');
  stop.abort(new Error('stopped'));
  await expect(large).rejects.toThrow('stopped');
  expect(await small).toBe('granted');
});

test('work waits for the core, and a lease that has begun goes before a new one', async () => {
  const { events, claim, note } = onOneCore();
  const [begun, busy] = [claim(), blocker()];
  await begun.hold(() => begun.hold(note('nested')));
  const all = [claim().hold(busy.wait)];
  await tick();
  all.push(claim().hold(note('new')), begun.hold(note('begun')));
  await tick();
  expect(events).toEqual(['nested']);
  busy.open();
  await Promise.all(all);
  expect(events).toEqual(['nested', 'begun', 'new']);
});

test('a long wait lends the core out, and gets it back before the work goes on', async () => {
  const { events, claim, note } = onOneCore();
  const [waiter, pause] = [claim(), blocker()];
  const waiting = waiter.hold(() => waiter.idle(pause.wait).then(note('resumed')));
  await claim().hold(async () => {
    pause.open();
    await tick();
    events.push('lent');
  });
  await waiting;
  expect(events).toEqual(['lent', 'resumed']);
});

test('a wait outside any work does not let later work skip the queue', async () => {
  const { events, claim, note } = onOneCore();
  const waiter = claim();
  void claim().hold(blocker().wait);
  void waiter.idle(blocker().wait);
  void waiter.hold(note('ran'));
  await sleep(10);
  expect(events).toEqual([]);
});

test.each([
  ['by itself', (prober: Prober) => prober.login('after')],
  ['among other probes', (prober: Prober) => prober.read([LOGIN], 'after')],
])('a failed login %s lends the core while it waits to try again', async (_, probe) => {
  const { events, claim, note } = onOneCore();
  const stop = new AbortController();
  const host = {
    core: claim(),
    power: () => ({ state: 'running' }),
    login: () => note('login')().then(() => ({ kind: 'unreachable', reason: 'connection timed out' })),
  };
  const probing = probe(new Prober(host as never, {}, stop.signal)).catch(() => {});
  await claim().hold(note('lent'));
  stop.abort();
  await probing;
  expect(events).toEqual(['login', 'lent']);
});

test("the wait for a core is off the host's clock, and ends with the lease", async () => {
  const { claim } = onOneCore();
  const ended = new AbortController();
  const host = { core: claim(ended.signal) };
  void claim().hold(blocker().wait);
  const waiting = host.core.hold(async () => {});
  await sleep(50);
  ended.abort();
  await waiting;
  expect(hostClockMs(host)).toBeLessThan(hostClockMs({}) - 40);
});

test("a time limit on the host's clock does not run out during a wait for a core", async () => {
  const { claim } = onOneCore();
  const [host, busy] = [{ core: claim() }, blocker()];
  void claim().hold(busy.wait);
  const waiting = host.core.hold(async () => {});
  const work = async (timeout: AbortSignal) => {
    await sleep(30);
    expect(timeout.aborted).toBe(false);
    busy.open();
    await waiting;
    await once(timeout, 'abort');
  };
  await withAwakeTimeout(5, work, () => hostClockMs(host));
});
