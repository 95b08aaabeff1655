// These scripts run before anything is installed, so at load time they import only Node's own modules.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export function log(line) {
  process.stderr.write(`${line}\n`);
}

/** Runs a set-up step. Its output goes to standard error, since standard output is for results. */
export function step(command, parameters, variables = {}) {
  const env = { ...process.env, ...variables };
  const { status, error } = spawnSync(command, parameters, { cwd: root, env, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`${command} ${parameters[0]} failed. ${error?.message ?? 'Its output is above.'}`);
}

export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}

/** Ends the process with one message if the set-up fails. */
export async function orExit(setUp) {
  try {
    await setUp();
  } catch (error) {
    log(`boxscore: ${error.message}`);
    process.exit(2);
  }
}
