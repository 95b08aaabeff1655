import { copyFile, rm, writeFile } from 'node:fs/promises';
import { execa } from 'execa';
import { expect, it, vi } from 'vitest';
import { makeKey } from '../../support/sshd.js';
import { echo, logIn, open, scratchHome, startAgent, startSshd, usageError } from './fixtures.js';

async function keyless(...settings: string[]) {
  const home = await scratchHome();
  const sshd = await startSshd(...settings);
  const strangers = async (count: number) => {
    const files = Array.from({ length: count }, (_, index) => home.at(`stranger-${index}`));
    await Promise.all(files.map((file) => makeKey(file)));
    return files;
  };
  return { home, sshd, strangers, entry: { ...sshd.hop, identity: undefined } };
}

it.each(['ed25519', 'ecdsa', 'rsa'])('logs in with an %s key, from its default file or the agent', async (type) => {
  const { home, sshd, entry } = await keyless();
  await writeFile(sshd.authorizedKeys, await makeKey(home.at(`id_${type}`), type));
  vi.stubEnv('SSH_AUTH_SOCK', home.at('stale'));
  expect(await echo(await open(entry))).toBe('hello');
  await startAgent(home.at(`id_${type}`));
  await rm(home.at(`id_${type}`));
  expect(await echo(await open(entry))).toBe('hello');
});

it('offers only the key that worked from then on', async () => {
  const { sshd, strangers, entry } = await keyless();
  await startAgent(...(await strangers(3)), sshd.identity);
  const access = await open(entry);
  for (let login = 0; login < 3; login++) await echo(access);
  expect((await sshd.readLog()).match(/Failed publickey/g)).toHaveLength(3);
  await writeFile(sshd.authorizedKeys, '');
  expect(await logIn(access)).toEqual({ kind: 'refused', reason: 'All configured authentication methods failed' });
  expect(access.pathFailure).toBeUndefined();
});

it('asks for an identity when a crowded agent uses up the tries, and heeds IdentitiesOnly', async () => {
  const { home, sshd, strangers, entry } = await keyless('MaxAuthTries 2');
  await startAgent(...(await strangers(3)), sshd.identity);
  expect(await logIn(await open(entry))).toEqual({ kind: 'refused', reason: expect.stringContaining('Set identity') });
  await home.write('config', `IdentityFile ${sshd.identity}.pub`, 'IdentitiesOnly yes');
  expect(await echo(await open(entry))).toBe('hello');
  await home.write('config', 'IdentitiesOnly yes');
  await expect(open(entry)).rejects.toMatchObject(usageError(/found no key/));
});

it('uses an encrypted key through IdentityAgent, and otherwise says ssh-add', async () => {
  const { home, sshd, strangers, entry } = await keyless();
  const identity = home.at('id_ed25519');
  await copyFile(sshd.identity, identity);
  await execa('ssh-keygen', ['-p', '-N', 'open sesame', '-f', identity]);
  await expect(open({ ...entry, identity })).rejects.toMatchObject(usageError(/is encrypted.*ssh-add/));

  const { socket } = await startAgent(sshd.identity);
  await startAgent(...(await strangers(1)));
  expect(await logIn(await open(entry))).toEqual({ kind: 'refused', reason: expect.stringContaining('ssh-add') });
  await home.write('config', `IdentityAgent ${socket}`);
  expect(await echo(await open({ ...entry, identity }))).toBe('hello');
});

it('names an identity file that is missing', async () => {
  const { home, entry } = await keyless();
  await expect(open({ ...entry, identity: home.at('typo') })).rejects.toMatchObject(usageError(/no key in .*typo/));
});

it('takes an agent that has gone for our own failure, not for a lockout', async () => {
  const { sshd, entry } = await keyless();
  const agent = await startAgent(sshd.identity);
  const access = await open(entry);
  await agent.stop();
  expect(await logIn(access)).toMatchObject({ kind: 'unreachable' });
  expect(access.pathFailure?.reason).toContain('agent did not sign');
});

it('never forwards the agent, where ssh with the same config does', async () => {
  const { home, sshd, entry } = await keyless();
  await startAgent(sshd.identity);
  await home.write('known_hosts', `${sshd.knownAs} ${sshd.hostKey}`);
  await home.write('config', 'ForwardAgent yes', `UserKnownHostsFile "${home.at('known_hosts')}"`, 'BatchMode yes');
  const words = '"agent:$SSH_AUTH_SOCK"';
  const ssh = await execa('ssh', ['-nF', home.at('config'), '-p', `${sshd.port}`, 'tester@127.0.0.1', 'echo', words]);
  expect(ssh.stdout).toMatch(/^agent:\//);
  expect(await echo(await open(entry), words)).toBe('agent:');
});
