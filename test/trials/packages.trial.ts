import { readFile } from 'node:fs/promises';
import { expect, onTestFinished, test } from 'vitest';
import { UsageError } from '../../src/core/usage-error.js';
import { openLab } from '../../src/hosts/lab/pool.js';

test('a package that Debian lacks is refused by name', async () => {
  const refusal = await openLab({ packages: [['redis-sever']] }).catch((error) => error);
  expect(refusal).toBeInstanceOf(UsageError);
  expect(refusal.message).toContain('there is no package called "redis-sever"');
});

test('an added package runs before the host is armed, and the guest stays sealed', async () => {
  const packages = ['redis-server'];
  const pool = await openLab({ capacity: 1, packages: [packages] });
  onTestFinished(() => pool.close());
  expect(pool.identity).toContain('+packages-');
  const arm = async (host) => void (await host.exec('redis-cli ping >/root/while-arming', 60));
  const { host } = await pool.lease('added-package', arm, undefined, { packages });
  const { stdout } = await host.exec('cat /root/while-arming; redis-cli ping; ip route show default', 60);
  expect(stdout).toBe('PONG\nPONG\n');
});

test('the offline repository has each package that the docs name, and ntp installs', async () => {
  const page = await readFile(new URL('../../docs/reference/lab.md', import.meta.url), 'utf8');
  const lists = /can install (.*)\. On Debian 12 .*: (.*)\./.exec(page).slice(1);
  const names = lists.flatMap((list) => list.split(/, | and /));
  expect(names).toContain('ntp');
  const pool = await openLab({ capacity: 1 });
  onTestFinished(() => pool.close());
  const { host } = await pool.lease('offline-repository', async () => {});
  const script = `for name in ${names.join(' ')}; do apt-get install --simulate "$name" >/dev/null || echo "no $name"; done
    apt-get install -y ntp >/dev/null && systemctl is-active ntpsec`;
  expect((await host.exec(script, 600)).stdout).toBe('active\n');
});
