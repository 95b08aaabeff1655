import { once } from 'node:events';
import { beforeEach, expect, it } from 'vitest';
import { WRONG_HOST_KEY } from '../../../src/hosts/ssh/connection.js';
import { closedPort, echo, logIn, open, scratchHome, startSshd, usageError } from './fixtures.js';

beforeEach(async () => void (await scratchHome()));

it('logs in through two jump hosts, with one connection to each', async () => {
  const [outer, inner, target] = [await startSshd(), await startSshd(), await startSshd()];
  const access = await open({ ...target.hop, jump: [outer.hop, inner.hop] });
  expect(await Promise.all([echo(access), echo(access)])).toEqual(['hello', 'hello']);
  expect([outer, inner, target].map((sshd) => sshd.connections())).toEqual([1, 1, 2]);
  access.close();
  expect(access.pathFailure).toBeUndefined();
  await expect(access.dial(target.port)).rejects.toThrow('we have closed');
});

it('verifies the key of every hop before it offers its own', async () => {
  const [outer, inner, target] = [await startSshd(), await startSshd(), await startSshd()];
  const impostor = { ...inner.hop, host_key: outer.hostKey };
  await expect(open({ ...target.hop, jump: [outer.hop, impostor] })).rejects.toMatchObject(
    usageError(/jump host 127.0.0.1: the host key is not the one on record/),
  );
  const access = await open({ ...target.hop, host_key: outer.hostKey, jump: [outer.hop] });
  expect(await logIn(access)).toEqual({ kind: 'refused', reason: WRONG_HOST_KEY });
  expect((await inner.readLog()) + (await target.readLog())).not.toMatch(/publickey|tester/);
});

it('never asks whether to trust a jump host', async () => {
  const [jump, target] = [await startSshd(), await startSshd()];
  const entry = { ...target.hop, jump: [{ ...jump.hop, host_key: undefined }] };
  await expect(open(entry, { trustNewKey: async () => true })).rejects.toMatchObject(
    usageError(/no host key.*host_key/),
  );
  expect(jump.connections()).toBe(0);
});

it('tells a jump host that is down from one that refuses our key', async () => {
  const [jump, target] = [await startSshd(), await startSshd()];
  await expect(open({ ...target.hop, jump: [{ ...jump.hop, port: await closedPort() }] })).rejects.toMatchObject({
    name: 'Error',
    message: expect.stringContaining('cannot be reached'),
  });
  await expect(open({ ...target.hop, jump: [{ ...jump.hop, identity: target.identity }] })).rejects.toMatchObject(
    usageError(/jump host.*authorized_keys of tester/),
  );
});

it('records a dropped jump connection before the login over it ends, and connects again', async () => {
  const [jump, target] = [await startSshd(), await startSshd()];
  const access = await open({ ...target.hop, jump: [jump.hop] });
  const attempt = await logIn(access);
  if (attempt.kind !== 'connected') throw new Error(attempt.reason);
  jump.drop();
  await once(attempt.connection.ended, 'abort');
  expect(access.pathFailure?.reason).toMatch(/jump host.*lost/);
  expect(await echo(access)).toBe('hello');
  jump.drop();
  expect(await Promise.all([echo(access), echo(access)])).toEqual(['hello', 'hello']);
  expect(jump.connections()).toBe(3);
});

it('blames the host, not the way, when only the host is down', async () => {
  const [jump, target] = [await startSshd(), await startSshd()];
  const access = await open({ ...target.hop, jump: [jump.hop] });
  await target.close();
  expect(await logIn(access)).toEqual({ kind: 'unreachable', reason: `port ${target.port} refused the connection` });
  expect(access.pathFailure).toBeUndefined();
  await jump.close();
  expect(await logIn(access)).toMatchObject({ kind: 'unreachable' });
  expect(access.pathFailure?.reason).toMatch(/jump host.*cannot be reached/);
});

it.each(['AllowTcpForwarding no', 'PermitOpen 127.0.0.1:1'])('takes "%s" for our own failure', async (setting) => {
  const jump = await startSshd(setting);
  const access = await open({ ...jump.hop, jump: [jump.hop] });
  await expect(access.dial(jump.port)).rejects.toThrow('AllowTcpForwarding');
  expect(access.pathFailure?.reason).toContain('forbids forwarding');
});

it('does not take a silent jump host for a filter', async () => {
  const jump = await startSshd();
  const access = await open({ ...jump.hop, jump: [jump.hop] });
  jump.freeze();
  await expect(access.dial(await closedPort())).rejects.toThrow('the connection was lost');
  expect(access.pathFailure?.reason).toContain('jump host');
});
