import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { scratchFolder } from '../scratch-folder.js';
import { unpackDebian } from './debian-programs.js';

export const unpackRedis = () => unpackDebian('redis-server', 'redis-tools');

/** Runs Debian's Redis on loopback until the test ends. It saves nothing unless it is told to. */
export async function startRedis(password?: string) {
  const [{ root, env }, folder, port] = [await unpackRedis(), await scratchFolder(), await freePort()];
  const flags = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--dir', folder];
  let server: ReturnType<typeof execa> | undefined;
  let isOver = false;
  const start = () =>
    new Promise<void>((resolve, reject) => {
      if (isOver) return resolve();
      const secret = password === undefined ? [] : ['--requirepass', password];
      server = execa(join(root, 'usr/bin/redis-server'), [...flags, ...secret], { env, reject: false });
      createInterface(server.stdout).on('line', (line) => line.includes('Ready to accept') && resolve());
      server.then(({ stdout, stderr }) => reject(new Error(`Redis ended before it listened: ${stdout}${stderr}`)));
    });
  const kill = async () => {
    server?.kill('SIGKILL');
    await server;
  };
  const client = () => {
    const redis = new Redis({ host: '127.0.0.1', port, password, retryStrategy: null }).on('error', () => {});
    onTestFinished(() => redis.disconnect());
    return redis;
  };
  onTestFinished(() => {
    isOver = true;
    return kill();
  });
  await start();
  return { url: `redis://127.0.0.1:${port}`, port, start, kill, client };
}

/** From below the range that the kernel hands out, so that nothing takes the port while Redis restarts. */
export async function freePort() {
  for (let tries = 0; tries < 50; tries++) {
    const server = createServer().listen(20_000 + Math.floor(Math.random() * 12_000), '127.0.0.1');
    if (!(await once(server, 'listening').catch(() => null))) continue;
    const { port } = server.address() as AddressInfo;
    await new Promise((closed) => server.close(closed));
    return port;
  }
  throw new Error('No port is free.');
}
