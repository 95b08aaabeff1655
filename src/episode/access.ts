import { execa } from 'execa';
import which from 'which';
import { UsageError } from '../core/usage-error.js';
import type { Host } from '../hosts/host.js';
import { type HostInventory, sshEntriesOf } from '../hosts/inventory.js';
import { ACCOUNT, ACCOUNT_DEFAULTS, sudoersForAccount } from './sudoers.js';

/** What the operator may do on the host: `root`, `read-only`, or what a sudoers file allows. */
export interface Access {
  name: string;
  /** The text of the user's file. */
  sudoers?: string | undefined;
}

export const ROOT_ACCESS: Access = { name: 'root' };

export function isRoot({ name, sudoers }: Access): boolean {
  return name === ROOT_ACCESS.name && sudoers === undefined;
}

/** Rejects with a `UsageError` unless visudo accepts the file and it is clear which rules are the operator's. */
export async function checkSudoers(text: string, file: string): Promise<void> {
  const visudo = await which('visudo', { path: `${process.env.PATH}:/usr/sbin` }).catch(() => {
    throw new UsageError(`${file} cannot be checked without visudo. Install the package sudo.`);
  });
  const check = async (input: string): Promise<void> => {
    const { failed, stderr } = await execa(visudo, ['--check', '--strict', '--file', '-'], { input, reject: false });
    if (failed) throw new UsageError(`visudo refuses ${file}:\n${stderr.replaceAll('stdin:', () => `${file}:`)}`);
  };
  // For an include, visudo would read this machine's files.
  await check(`${text.replaceAll('\r\n', '\n').replace(/^[ \t]*[#@]include.*$/gm, '')}\n`);
  await check(sudoersForAccount(text, file));
}

/** Refuses a run that would add the account to one of the user's hosts. */
export function requireLabFor(names: readonly string[], inventory: HostInventory | undefined): void {
  const name = names.find((each) => each !== ROOT_ACCESS.name);
  if (name === undefined || sshEntriesOf(inventory).length === 0) return;
  throw new UsageError(
    `The access ${name} works only in the lab, because it adds an account and sudo rules to the host. Run it without your own hosts.`,
  );
}

/** Call it after the lease and before the first reading, so that neither a snapshot nor a verdict sees the change. */
export async function applyAccess(host: Host, access: Access): Promise<void> {
  if (isRoot(access)) return;
  if (!host.switchAccount) throw new Error(`${host.name} supports only root access.`);
  const { name, sudoers } = access;
  await host.switchAccount(ACCOUNT, sudoers === undefined ? ACCOUNT_DEFAULTS : sudoersForAccount(sudoers, name));
}
