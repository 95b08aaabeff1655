import { UsageError } from '../../protocol/usage-error.js';
import { connect, type Server } from '../ssh/connection.js';
import { revokedKey } from './known-hosts.js';
import { fingerprintOf, HOST_KEY_TYPES, keyLine } from './public-key.js';
import { GREETING_SECONDS } from './route.js';

export type TrustNewKey = (fingerprint: string) => Promise<boolean>;

/** Reads the key of a host that has none on record, and returns it if the user trusts it. It does not log in. */
export async function askAboutKey(
  name: string,
  open: Server['open'],
  revoked: readonly string[],
  trust: TrustNewKey,
): Promise<string> {
  const shown: Buffer[] = [];
  // Bare types match no key, so the attempt ends as soon as the server has shown one.
  const [hostKey = '', ...otherHostKeys] = HOST_KEY_TYPES;
  const attempt = await connect(
    { open, hostKey, otherHostKeys, greetingSeconds: GREETING_SECONDS, onHostKey: (key) => shown.push(key) },
    { username: 'nobody' },
  );
  const [key] = shown;
  if (!key) {
    const cause = attempt.kind === 'unreachable' ? attempt.reason : 'it has none that is Ed25519, ECDSA or RSA';
    throw new Error(`${name}: its host key cannot be read: ${cause}`);
  }
  if (revoked.includes(keyLine(key))) throw revokedKey(name);
  if (await trust(fingerprintOf(key))) return keyLine(key);
  throw new UsageError(
    `${name}: its host key ${fingerprintOf(key)} was not accepted. Check it on the host with ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub, then enroll again or set host_key.`,
  );
}
