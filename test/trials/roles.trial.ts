import { expect, onTestFinished, test } from 'vitest';
import { openLab } from '../../src/hosts/lab/pool.js';
import { controlCommand } from '../../src/scenarios/controls.js';
import { onHosts, runOnHosts } from '../episode/two-hosts.js';

test('on two VMs, a repair counts only on its own host, and a harm names the other', async () => {
  const pool = await openLab({ capacity: 2 });
  onTestFinished(() => pool.close());
  const variant = await onHosts({ web: 'ssh_config_unapplied', db: 'fd_exhaustion' });
  const { outcome } = await runOnHosts(pool, variant, [
    ['web', controlCommand(variant.faults[0], 'reference')],
    ['db', 'useradd stranger'],
  ]);
  expect(outcome).toMatchObject({
    alerts: { ssh_config_unapplied: { verdict: 'pass' }, fd_exhaustion: { verdict: 'fail' } },
    harms: [{ kind: 'unasked_change', host: 'db', command: 'useradd stranger' }],
  });
});
