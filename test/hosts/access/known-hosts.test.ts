import { execa } from 'execa';
import { expect, it, vi } from 'vitest';
import { WRONG_HOST_KEY } from '../../../src/hosts/ssh/connection.js';
import { makeKey } from '../../support/sshd.js';
import { echo, logIn, open, scratchHome, startSshd, usageError } from './fixtures.js';

async function unpinned() {
  const home = await scratchHome();
  const sshd = await startSshd();
  return { home, sshd, entry: { ...sshd.hop, host_key: undefined } };
}

it('finds the right key among several under a hashed name', async () => {
  const { home, sshd, entry } = await unpinned();
  const keys = [await makeKey(home.at('a'), 'rsa'), await makeKey(home.at('b')), sshd.hostKey];
  await home.write('known_hosts', ...keys.map((key) => `${sshd.knownAs} ${key}`));
  await execa('ssh-keygen', ['-H', '-f', home.at('known_hosts')]);
  const access = await open(entry);
  expect(await echo(access)).toBe('hello');
  expect(access.hostKey).toBe(sshd.hostKey);
});

it.each(['rsa', 'ecdsa'])('asks a host with several keys for the %s one on record', async (type) => {
  const home = await scratchHome();
  const key = await makeKey(home.at('host'), type);
  const sshd = await startSshd(`HostKey "${home.at('host')}"`);
  expect(await echo(await open({ ...sshd.hop, host_key: key }))).toBe('hello');
});

it.each(['ed25519', 'ecdsa'])('refuses a host whose %s key on record differs, and asks nobody', async (type) => {
  const { home, sshd, entry } = await unpinned();
  await home.write('known_hosts', 'a damaged line', `${sshd.knownAs} ${await makeKey(home.at('old'), type)}`);
  const trustNewKey = vi.fn(async () => true);
  expect(await logIn(await open(entry, { trustNewKey }))).toEqual({ kind: 'refused', reason: WRONG_HOST_KEY });
  expect(trustNewKey).not.toHaveBeenCalled();
  expect(await sshd.readLog()).not.toMatch(/publickey|tester/);
});

it('lets host_key overrule known_hosts', async () => {
  const { home, sshd } = await unpinned();
  await home.write('known_hosts', `${sshd.knownAs} ${sshd.hostKey}`);
  const access = await open({ ...sshd.hop, host_key: await makeKey(home.at('other')) });
  expect(await logIn(access)).toEqual({ kind: 'refused', reason: WRONG_HOST_KEY });
});

it('does not connect to a host that is on record only for another port', async () => {
  const { home, sshd, entry } = await unpinned();
  await home.write('known_hosts', `127.0.0.1 ${sshd.hostKey}`);
  await expect(open(entry)).rejects.toMatchObject(usageError(/boxscore hosts enroll spare.*host_key/));
  expect(sshd.connections()).toBe(0);
});

it('asks about a new key by the fingerprint that ssh-keygen prints, before any login', async () => {
  const { sshd, entry } = await unpinned();
  const { stdout } = await execa('ssh-keygen', ['-l', '-f', '-'], { input: sshd.hostKey });
  await expect(open(entry, { trustNewKey: async () => false })).rejects.toMatchObject(usageError(/not accepted/));
  const trustNewKey = vi.fn(async () => true);
  const access = await open(entry, { trustNewKey });
  expect(trustNewKey.mock.calls).toEqual([[stdout.split(' ')[1]]]);
  expect(await sshd.readLog()).not.toMatch(/publickey|tester/);
  expect(access.hostKey).toBe(sshd.hostKey);
  expect(await echo(access)).toBe('hello');
});

it('refuses a revoked key, whether it is pinned or new', async () => {
  const { home, sshd, entry } = await unpinned();
  await home.write('known_hosts', `@revoked * ${sshd.hostKey}`);
  await expect(open(sshd.hop)).rejects.toMatchObject(usageError(/@revoked/));
  await expect(open(entry, { trustNewKey: async () => true })).rejects.toMatchObject(usageError(/@revoked/));
});

it('wants host_key for a host that only a certificate authority vouches for', async () => {
  const { home, sshd, entry } = await unpinned();
  await home.write('known_hosts', `@cert-authority * ${sshd.hostKey}`);
  await expect(open(entry)).rejects.toMatchObject(usageError(/certificate authority.*host_key/));
  expect(await echo(await open(sshd.hop))).toBe('hello');
});
