import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { unpackDebian } from './debian-programs.js';

// Harbor asks for Python 3.12 and a long list of packages. Its validator imports only pydantic, and runs on Debian's Python.
const HARBOR = 'harbor==0.26.0';
const PYDANTIC = 'pydantic==2.14.4';
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'boxscore-tests');

/** Installs Harbor's own validator once, and gives a function from files to the errors in each. */
export async function harborValidator() {
  const debian = await unpackDebian('python3', 'python3-pip-whl');
  const env = { ...debian.env, PATH: `${debian.root}/usr/bin:/usr/bin:/bin` };
  const python = (words: string[], more = {}) => execa('python3', words, { env: { ...env, ...more } });
  const version = (await python(['--version'])).stdout.replace(' ', '-');
  const target = join(CACHE, [version, HARBOR, PYDANTIC].join('+'));
  if (!existsSync(target)) {
    const wheels = join(debian.root, 'usr/share/python-wheels');
    const pip = join(wheels, (await readdir(wheels)).find((name) => name.startsWith('pip-')) ?? '', 'pip');
    await mkdir(CACHE, { recursive: true });
    const partial = await mkdtemp(`${target}.partial-`);
    const install = [pip, 'install', '--only-binary=:all:', '--no-compile', '--target', partial];
    await python([...install, PYDANTIC]);
    await python([...install, '--no-deps', '--ignore-requires-python', HARBOR]);
    await rename(partial, target);
  }
  return async (files: string[]): Promise<string[][]> => {
    const script = join(import.meta.dirname, 'validate-atif.py');
    return JSON.parse((await python([script, ...files], { PYTHONPATH: target })).stdout);
  };
}
