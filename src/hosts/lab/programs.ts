import { execa } from 'execa';
import which from 'which';

/** All that the lab's programs may see of our environment, which also holds API keys. */
export function programEnvironment(): Record<string, string> {
  const allowed = Object.entries(process.env).filter(([name]) => /^(HOME|USER|LOGNAME|(https?|no)_proxy)$/.test(name));
  // mkfs.ext4 is in a directory that Debian leaves off a user's PATH.
  return { ...Object.fromEntries(allowed), PATH: `${process.env.PATH}:/usr/sbin:/sbin`, LC_ALL: 'C' };
}

export async function locate(program: string): Promise<string> {
  const path = which.sync(program, { path: programEnvironment().PATH, nothrow: true });
  if (path === null) throw new Error('not installed');
  return path;
}

/** Runs a program to its end and returns its output. On failure, the error holds the last lines of that. */
export async function runProgram(program: string, args: string[], cwd?: string): Promise<string> {
  const result = await execa(program, args, {
    cwd,
    env: programEnvironment(),
    extendEnv: false,
    stdin: 'ignore',
    all: true,
    reject: false,
  });
  if (!result.failed) return result.stdout;
  const lastLines = (result.all ?? '').split('\n').slice(-20).join('\n');
  throw Object.assign(new Error(`${result.shortMessage}\n${lastLines}`), { code: result.code });
}
