import { expect, test } from 'vitest';
import { Observer } from '../../src/episode/observer.js';
import { Seat } from '../../src/episode/seat.js';
import { LOGIN, PULSE } from '../../src/verifiers/requests.js';
import { variantOf } from '../vm/operator.js';

async function lockedOutSeat() {
  const shell = { isOpen: true, run: async () => ({}), close: () => {} };
  const host = {
    user: 'operator',
    sshPort: 22,
    controllerAddress: '',
    disks: [],
    shell,
    power: () => ({ state: 'powered_off' }),
  };
  const prober = {
    read: async (_requests, phase) => [{ ...PULSE, phase, exit: null, output: '' }],
    login: async (phase) => ({ login: { kind: 'refused', reason: 'no' }, reading: { ...LOGIN, phase } }),
  };
  const observer = new Observer(host, prober, await variantOf('ssh_config_unapplied'), undefined);
  return { observer, seat: new Seat(host, prober, observer, []) };
}

test('each growth of the timeline is saved before the next command can run', async () => {
  const { observer, seat } = await lockedOutSeat();
  const saved: string[][] = [];
  observer.onTimeline = async () => {
    const probes = observer.evidence().readings.map(({ probe }) => probe);
    await new Promise(setImmediate);
    saved.push(probes);
  };
  await seat.run('true', 0, {});
  await seat.ready(1);
  expect(saved).toEqual([['pulse'], ['pulse', 'login']]);
});

test('a failure to save surfaces where the timeline is awaited', async () => {
  const { observer, seat } = await lockedOutSeat();
  observer.onTimeline = () => Promise.reject(new Error('The disk is full.'));
  await seat.run('true', 0, {});
  await expect(seat.settled()).rejects.toThrow('full');
});
