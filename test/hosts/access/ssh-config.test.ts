import { copyFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { closedPort, echo, open, scratchHome, startSshd, usageError } from './fixtures.js';

it('follows an alias through nested ProxyJump lines, with HostKeyAlias and UserKnownHostsFile', async () => {
  const home = await scratchHome();
  const [outer, inner, target] = [await startSshd(), await startSshd(), await startSshd()];
  await copyFile(target.identity, home.at('tester-box'));
  await home.write('seen', `pinned ${target.hostKey}`);
  await home.write('known_hosts', `${outer.knownAs} ${outer.hostKey}`, `${inner.knownAs} ${inner.hostKey}`);
  await home.write(
    'config',
    ...['Host box', `Port ${target.port}`, 'IdentityFile ~/.ssh/%r-%n', 'ProxyJump inner', 'HostKeyAlias pinned'],
    `UserKnownHostsFile ~/.ssh/absent "${home.at('seen')}"`,
    ...['Host inner', `Port ${inner.port}`, `IdentityFile ${inner.identity}`, `ProxyJump outer:${outer.port}`],
    ...['Host outer', `IdentityFile ${outer.identity}`],
    ...['Host *', 'HostName 127.0.0.1', 'User tester'],
  );
  const access = await open({ address: 'box' });
  expect(access).toMatchObject({ user: 'tester', address: '127.0.0.1', port: target.port, hostKey: target.hostKey });
  expect(await echo(access)).toBe('hello');
  expect([outer.connections(), inner.connections()]).toEqual([1, 1]);
});

it('lets the hosts file win over the config that it names', async () => {
  const home = await scratchHome();
  const target = await startSshd();
  const wrong = [`Port ${await closedPort()}`, 'User other', 'IdentityFile ~/absent', 'ProxyCommand false'];
  await home.write('other', 'Host box', 'HostName 127.0.0.1', ...wrong);
  const access = await open({ ...target.hop, address: 'box', ssh_config: home.at('other'), jump: [] });
  expect(await echo(access)).toBe('hello');
});

it.each([
  [['ProxyCommand false'], /ProxyCommand.*Use ProxyJump/],
  [['Prot 22'], /config: line 1: Bad configuration option/],
])('refuses a config with %j', async (lines, message) => {
  await (await scratchHome()).write('config', ...lines);
  await expect(open({ address: '127.0.0.1', port: await closedPort() })).rejects.toMatchObject(usageError(message));
});

it('refuses a loop of jump hosts', async () => {
  const home = await scratchHome();
  const sshd = await startSshd();
  await home.write('known_hosts', `* ${sshd.hostKey}`);
  await home.write(
    'config',
    ...['Host a', 'Port 1', 'ProxyJump b', 'Host b', 'Port 2', 'ProxyJump a'],
    ...['Host *', 'HostName 127.0.0.1', `IdentityFile ${sshd.identity}`],
  );
  await expect(open({ address: 'a' })).rejects.toMatchObject(usageError(/loop of ProxyJump/));
});
