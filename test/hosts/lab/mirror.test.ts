import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import * as mirror from '../../../src/hosts/lab/mirror.js';
import { checkKeyring, KEYRING, runWithMirror } from '../../../src/hosts/lab/mirror.js';
import { diagnose } from '../../../src/hosts/lab/prerequisites.js';
import { scratchFolder } from '../../scratch-folder.js';

afterEach(() => vi.unstubAllEnvs());

it("refuses a keyring that has only an earlier release's keys", async () => {
  const folder = await scratchFolder();
  const words = ['--homedir', folder, '--no-default-keyring', '--keyring', KEYRING, '--export', 'bullseye'];
  const old = join(folder, 'old.gpg');
  await writeFile(old, (await execa('gpg', words, { encoding: 'buffer' })).stdout);
  await expect(checkKeyring('bullseye', old)).resolves.toBe(old);
  await expect(checkKeyring('bookworm', old)).rejects.toThrow('lacks the keys that sign Debian bookworm');
});

it("a build asks the user's mirror for the release, its updates and its security updates", async () => {
  const asked = new Set<string>();
  const server = createServer((request, response) => {
    if (request.url.endsWith('InRelease')) asked.add(request.url);
    response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  vi.stubEnv('BOXSCORE_MIRROR', `http://127.0.0.1:${server.address().port}/debian/`);
  vi.stubEnv('http_proxy', undefined);
  const script = fileURLToPath(new URL('../../../src/hosts/lab/image/bootstrap.sh', import.meta.url));
  const mode = process.getuid() === 0 ? 'root' : 'unshare';
  await expect(runWithMirror(script, 'bookworm', [mode, await scratchFolder()])).rejects.toThrow('Release');
  expect([...asked].sort()).toEqual([
    '/debian-security/dists/bookworm-security/InRelease',
    '/debian/dists/bookworm-updates/InRelease',
    '/debian/dists/bookworm/InRelease',
  ]);
});

it('doctor checks the keys of the system that it is given', async () => {
  const asked = vi.spyOn(mirror, 'checkKeyring');
  await diagnose({ system: 'debian-13' });
  expect(asked).toHaveBeenCalledWith('trixie');
});

it.each(['mirror.example/debian', 'http://me:hunter2@mirror.example/debian', 'http://a b'])(
  'doctor refuses the mirror %s, and does not repeat it',
  async (url) => {
    vi.stubEnv('BOXSCORE_MIRROR', url);
    const [{ name, detail }] = (await diagnose()).filter(({ ok }) => !ok);
    expect([name, detail.includes('hunter2')]).toEqual(['Debian mirror', false]);
  },
);
