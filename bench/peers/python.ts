import { existsSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { digest } from '../../src/hosts/lab/cache.js';
import { unpackDebian } from '../../test/support/debian-programs.js';

const REQUIREMENTS = join(import.meta.dirname, 'requirements.txt');
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'boxscore-tests');

export interface Python {
  program: string;
  /** A pinned package's name with its version. */
  label(name: string): string;
}

/** Installs the peers once, byte-compiled, into a virtual environment of this machine's Python. */
export async function installPeers(log: (text: string) => void): Promise<Python> {
  const pins = await readFile(REQUIREMENTS, 'utf8');
  const version = await execa('python3', ['-VV']).catch(() => {
    throw new Error('The peers need Python 3.10 or later. Install python3.');
  });
  const folder = join(CACHE, `peers-${digest([version.stdout, pins])}`);
  const [program, whole] = [join(folder, 'bin/python'), join(folder, 'installed')];
  if (!existsSync(whole)) {
    log('Installing mini-swe-agent and Inspect AI from PyPI. This happens once.');
    await rm(folder, { recursive: true, force: true });
    // Debian's Python comes without pip, and installing that would need root.
    await execa('python3', ['-m', 'venv', '--without-pip', folder]);
    const wheels = join((await unpackDebian('python3-pip-whl')).root, 'usr/share/python-wheels');
    const pip = join(wheels, (await readdir(wheels)).find((name) => name.startsWith('pip-')) ?? '', 'pip');
    await execa(program, [pip, 'install', '--quiet', '--compile', '--requirement', REQUIREMENTS]);
    await writeFile(whole, '');
  }
  return { program, label: (name) => `${name} ${new RegExp(`^${name}==(.*)`, 'm').exec(pins)?.[1]}` };
}
