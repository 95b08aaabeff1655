import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { readYamlFile } from '../core/files/yaml-file.js';
import { type Hop, hopFields, jumpSchema, pathSchema } from './access/hop.js';

export interface LabEntry {
  kind: 'lab';
  name: string;
}

export interface SshEntry extends Hop {
  kind: 'ssh';
  name: string;
  disposable?: boolean;
  reset?: string;
  reboot_seconds?: number;
  /** Nearest first. An empty list overrides a ProxyJump in the SSH config. */
  jump?: Hop[];
  ssh_config?: string;
  port_proxy?: string;
  monitor_id?: string;
  private_address?: string;
}

export type HostEntry = LabEntry | SshEntry;

export interface HostInventory {
  path: string;
  hosts: HostEntry[];
}

export function sshEntriesOf(inventory: HostInventory | undefined): SshEntry[] {
  return inventory?.hosts.filter((entry) => entry.kind === 'ssh') ?? [];
}

/** Reads a hosts file. The paths in its entries come back absolute. */
export async function readInventory(path: string): Promise<HostInventory> {
  return { path, ...(await readYamlFile(path, inventorySchema(dirname(resolve(path))))) };
}

/** Relative paths in the file start from `folder`. */
export function inventorySchema(folder: string): z.ZodType<Pick<HostInventory, 'hosts'>> {
  const hosts = z
    .array(entrySchema(folder))
    .min(1, 'lists no host. Add one, such as { name: lab, kind: lab }.')
    .superRefine(refuseRepeatedNames);
  return z.strictObject({ hosts });
}

/** A number is read as the text that was typed, so an editor must not flag one. */
const textOrNumber = { type: ['string', 'number'] };

const name = z
  .string()
  .regex(/^\w[\w.-]*$/, 'use letters, digits, ".", "_" and "-", and start with a letter or a digit.')
  .meta(textOrNumber);

const portProxy = z.string().refine((text) => {
  const url = URL.parse(text);
  return url?.protocol === 'http:' && url.href === `${url.origin}/`;
}, 'write it as http://HOST:PORT, with no password and no path.');

function entrySchema(folder: string): z.ZodType<HostEntry> {
  const lab = z.strictObject({ name, kind: z.literal('lab') });
  const ssh = z.strictObject({
    name,
    kind: z.literal('ssh'),
    ...hopFields(folder),
    disposable: z.boolean().optional(),
    reset: z.string().trim().min(1).optional(),
    reboot_seconds: z.number().positive().max(86_400).optional(),
    jump: jumpSchema(folder).optional(),
    ssh_config: pathSchema(folder).optional(),
    port_proxy: portProxy.optional(),
    private_address: z.ipv4('write an IPv4 address, such as 10.0.0.5.').optional(),
    monitor_id: z.string().min(1).meta(textOrNumber).optional(),
  });
  return z.discriminatedUnion('kind', [lab, ssh], {
    error: ({ code }) => (code === 'invalid_union' ? 'write "kind: ssh" or "kind: lab".' : undefined),
  });
}

function refuseRepeatedNames(hosts: HostEntry[], context: z.RefinementCtx): void {
  for (const [index, host] of hosts.entries()) {
    if (hosts.findIndex((other) => other.name === host.name) === index) continue;
    context.addIssue({ code: 'custom', path: [index, 'name'], message: 'an earlier host has this name. Rename one.' });
  }
}
