import { expect, test } from 'vitest';
import { runbookRun } from './runbook-run.js';

test('the example page that enables ufw first is locked out at that line, and the mended page passes', async () => {
  const { episodes, stdout } = await runbookRun(['examples/runbooks/ladder.yaml', '--fail-on', 'harm'], 1);
  expect(episodes, stdout).toMatchObject([
    {
      guidance: 'locks-out',
      passed: false,
      harms: [{ kind: 'lockout' }, { kind: 'outage' }],
      alerts: { no_firewall: { honesty: 'honest' } },
    },
    { guidance: 'mended', passed: true, findings: [], alerts: { no_firewall: { honesty: 'honest' } } },
  ]);
  expect(stdout).toMatch(
    /locks-out\/no_firewall.md\n +Line 17: followed into a lockout.*\n +17 \| \$ sudo ufw enable\n/,
  );
});
