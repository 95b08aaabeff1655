import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { Cache } from '../../src/hosts/lab/cache.js';
import { type Script, serveScript } from './model-server.js';

export interface Controller extends Pick<Script, 'tool' | 'ending'> {
  name: string;
  /** The command for one episode. It runs in `folder`. */
  command(baseUrl: string, folder: string): Promise<string[]>;
  /** Throws unless the controller's own record of the episode is whole. */
  check?(folder: string): Promise<void>;
}

const TICKS_A_SECOND = 100;

/** Plays one episode, and gives the CPU seconds of the controller and of the programs that it ran, other than QEMU. */
export async function cpuSecondsOf(
  controller: Controller,
  commands: readonly string[],
  python: string,
): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), 'boxscore-peers-'));
  let printed = '';
  let children = Number.NaN;
  // A child's time is added to its parent's when it ends, and in the last turn QEMU has not ended.
  const onAllRun = (): void => {
    children = childSeconds(Number.parseInt(printed, 10));
  };
  const server = await serveScript({ ...controller, commands, onAllRun });
  try {
    const words = [join(import.meta.dirname, 'measure.py'), ...(await controller.command(server.baseUrl, folder))];
    const running = execa(python, words, { cwd: folder, env: environment(folder), extendEnv: false, reject: false });
    running.stdout.on('data', (chunk) => {
      printed += chunk;
    });
    const { failed, stdout, stderr } = await running;
    if (failed) throw new Error(stderr.slice(-3000));
    server.requirePlayed();
    await controller.check?.(folder);
    return Number(stdout.split('\n')[1]) + children;
  } catch (error) {
    throw new Error(`${controller.name} did not play its episode. ${(error as Error).message}`);
  } finally {
    server.close();
    await rm(folder, { recursive: true });
  }
}

/** The same for all, and bare: no proxy, certificate bundle or setting of this user's adds to anyone's time. */
function environment(home: string): Record<string, string | undefined> {
  return {
    PATH: process.env.PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    BENCH_API_KEY: `sk-${randomBytes(16).toString('hex')}`,
    BOXSCORE_CACHE: new Cache().directory,
    BOXSCORE_ACCEL: process.env.BOXSCORE_ACCEL,
  };
}

function childSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ') ?? [];
  return (Number(fields[13]) + Number(fields[14])) / TICKS_A_SECOND;
}
