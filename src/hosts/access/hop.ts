import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { z } from 'zod';
import { describeIssue } from '../../core/files/schema-problems.js';
import { oneOrMany } from '../../core/files/yaml-file.js';
import { hostKeyIn } from './public-key.js';

const address = z
  .string()
  .transform((text) => text.replace(/^\[(.+)\]$/, '$1'))
  .refine((text) => !text.startsWith('-'), 'must not start with "-". Give a host name, an IP address or an SSH alias.')
  .refine(
    (text) => isIPv6(text) || /^[\p{L}\p{N}_.+-]+$/u.test(text),
    'give only a host name, an IP address or an SSH alias. The user and the port have keys of their own.',
  );

const hostKey = z.string().transform((line, context) => {
  const key = line.trim().startsWith('@') ? undefined : hostKeyIn(line);
  if (key === undefined) {
    context.addIssue(
      'not a whole public host key (Ed25519, ECDSA or RSA). Paste the line in /etc/ssh/ssh_host_ed25519_key.pub on that host.',
    );
  }
  return key ?? '';
});

export const pathSchema = z
  .string()
  .min(1)
  .refine((text) => !text.includes('PRIVATE KEY'), 'this is a key. Give the path of its file.');

export const hopSchema = z.strictObject({
  address,
  port: z.int().min(1).max(65_535).optional(),
  user: z
    .string()
    .regex(/^[^\s-]\S*$/, 'not a user name. It has no spaces and does not start with "-".')
    .optional(),
  identity: pathSchema.optional(),
  host_key: hostKey.optional(),
});
/** A machine to log in to, as the user wrote it. The SSH config fills in the rest. */
export type Hop = z.infer<typeof hopSchema>;

const proxyJump = z.string().transform((text, context) => {
  const hops = z.array(hopSchema).safeParse(parseProxyJump(text));
  if (!hops.success) context.addIssue('write each jump host as [USER@]HOST[:PORT], with commas between them.');
  return hops.data ?? [];
});

const jumpItem = z.unknown().transform((value, context) => {
  const parsed = (typeof value === 'string' ? proxyJump : hopSchema).safeParse(value, { error: describeIssue });
  for (const issue of parsed.error?.issues ?? []) context.addIssue({ ...issue });
  return parsed.data ?? [];
});

/** ProxyJump's syntax, a hop with keys, or a list of either. */
export const jumpSchema: z.ZodType<Hop[]> = oneOrMany(jumpItem).transform((items) => items.flat());

export function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

/** Text that does not fit the syntax is left whole, as the address. */
export function parseProxyJump(text: string): Hop[] {
  if (text.trim() === 'none') return [];
  return text.split(',').map((part) => {
    const match = /^(?:ssh:\/\/)?(?:(.+)@)?(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(part.trim());
    const [, user, bracketed, plain, port] = match ?? [];
    return { address: bracketed ?? plain ?? part.trim(), ...(user && { user }), ...(port && { port: Number(port) }) };
  });
}
