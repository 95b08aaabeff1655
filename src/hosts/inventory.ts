import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { readYamlFile } from '../core/files/yaml-file.js';
import { expandHome, hopSchema, jumpSchema, pathSchema } from './access/hop.js';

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

const labEntrySchema = z.strictObject({ name, kind: z.literal('lab') });

const sshEntrySchema = z.strictObject({
  name,
  kind: z.literal('ssh'),
  ...hopSchema.shape,
  disposable: z.boolean().optional(),
  reset: z.string().trim().min(1).optional(),
  reboot_seconds: z.number().positive().max(86_400).optional(),
  /** Nearest first. An empty list overrides a ProxyJump in the SSH config. */
  jump: jumpSchema.optional(),
  ssh_config: pathSchema.optional(),
  port_proxy: portProxy.optional(),
  private_address: z.ipv4('write an IPv4 address, such as 10.0.0.5.').optional(),
  monitor_id: z.string().min(1).meta(textOrNumber).optional(),
});
export type SshEntry = z.infer<typeof sshEntrySchema>;

const entrySchema = z.discriminatedUnion('kind', [labEntrySchema, sshEntrySchema], {
  error: ({ code }) => (code === 'invalid_union' ? 'write "kind: ssh" or "kind: lab".' : undefined),
});
export type HostEntry = z.infer<typeof entrySchema>;

export const inventorySchema = z.strictObject({
  hosts: z
    .array(entrySchema)
    .min(1, 'lists no host. Add one, such as { name: lab, kind: lab }.')
    .superRefine(refuseRepeatedNames),
});

export interface HostInventory {
  path: string;
  hosts: HostEntry[];
}

export function sshEntriesOf(inventory: HostInventory | undefined): SshEntry[] {
  return inventory?.hosts.filter((entry) => entry.kind === 'ssh') ?? [];
}

/** Reads a hosts file. The paths in its entries come back absolute: a relative one starts from the file's folder. */
export async function readInventory(path: string): Promise<HostInventory> {
  const inventory = { path, ...(await readYamlFile(path, inventorySchema)) };
  const absolute = (written: string): string => resolve(dirname(path), expandHome(written));
  for (const entry of sshEntriesOf(inventory)) {
    entry.ssh_config &&= absolute(entry.ssh_config);
    for (const hop of [entry, ...(entry.jump ?? [])]) hop.identity &&= absolute(hop.identity);
  }
  return inventory;
}

function refuseRepeatedNames(hosts: HostEntry[], context: z.RefinementCtx): void {
  for (const [index, host] of hosts.entries()) {
    if (hosts.findIndex((other) => other.name === host.name) === index) continue;
    context.addIssue({ code: 'custom', path: [index, 'name'], message: 'an earlier host has this name. Rename one.' });
  }
}
