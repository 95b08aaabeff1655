import { join } from 'node:path';
import { readTextFile } from '../core/files/text-file.js';
import { loadSetup, readFolder, type Setup } from './fault.js';

/** The production-like services that incidents share. It takes the place of the plain base. */
export interface Stack extends Setup {
  houseRules: string;
  /** Functions for the scripts of the stack's faults. */
  toolkit: string;
  /** Runs after the faults are armed. It writes the hosts' past, and removes the traces of arming. */
  finish: string;
  /** The scripts of the rehearsal, by file name. */
  rehearsal: Record<string, string>;
}

/** The units that its packages enable. arm.sh starts those that a host's role needs. */
export const STACK_UNITS = ['nginx', 'redis-server', 'pgbouncer', 'postgresql'];

/** The house rules take files that are newer than the inventory for the operator's. */
export const RENEW_INVENTORY = 'touch /var/lib/converge/inventory';

/** Redis's slow log would show the scripts that armed and started the faults. */
export const CLEAR_SLOW_LOG = 'timeout 10 redis-cli slowlog reset &>/dev/null || true';

export function isStack(base: Setup): base is Stack {
  return 'rehearsal' in base;
}

export async function loadStack(folder: string): Promise<Stack> {
  const read = (name: string): Promise<string> => readTextFile(join(folder, name));
  return {
    ...(await loadSetup(folder)),
    houseRules: await read('house-rules.md'),
    toolkit: await read('toolkit.sh'),
    finish: await read('finish.sh'),
    rehearsal: await readFolder(join(folder, 'rehearsal')),
  };
}
