import { createHash } from 'node:crypto';
import ssh2 from 'ssh2';

/** The types that ssh2 can verify, best first. */
export const HOST_KEY_TYPES: readonly string[] = [
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
  'ssh-rsa',
];

/** The key in a line of known_hosts or of a `.pub` file, as "type base64". */
export function hostKeyIn(line: string): string | undefined {
  const words = line.trim().split(/\s+/);
  const start = words.findIndex((word) => HOST_KEY_TYPES.includes(word));
  if (start === -1) return undefined;
  const text = words.slice(start, start + 2).join(' ');
  const key = ssh2.utils.parseKey(text);
  return !(key instanceof Error) && keyLine(key.getPublicSSH()) === text ? text : undefined;
}

/** A key in SSH's wire format, which starts with its type, as "type base64". */
export function keyLine(key: Buffer): string {
  return `${key.subarray(4, 4 + key.readUInt32BE(0))} ${key.toString('base64')}`;
}

/** As ssh-keygen prints it. */
export function fingerprintOf(key: Buffer): string {
  return `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
}
