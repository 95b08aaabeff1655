import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Starts the built command. */
export function boxscore(words: string[], options: { cwd?: string; env?: Record<string, string> } = {}) {
  return execa(process.execPath, [MAIN, ...words], { reject: false, ...options });
}
