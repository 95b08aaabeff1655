import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** Gives the tarball's path. */
export async function packInto(folder: string) {
  const { stdout } = await execa('npm', ['pack', '--silent', '--pack-destination', folder], { cwd: CHECKOUT });
  return join(folder, stdout.trim().split('\n').at(-1));
}

/** Gives the compiler's complaints about a project's copy of the example, with the package's own types checked too. */
export async function typeCheckExample(project: string, ...others: string[]) {
  const flags = ['--noEmit', '--strict', '--checkJs', '--module', 'nodenext', '--target', 'es2022'];
  const words = [...flags, '--skipLibCheck', 'false', '--pretty', 'false', 'one-episode.mjs', ...others];
  const tsc = join(CHECKOUT, 'node_modules/.bin/tsc');
  const { all, exitCode, message } = await execa(tsc, words, { cwd: project, reject: false, all: true });
  return exitCode === 0 ? '' : all || message;
}
