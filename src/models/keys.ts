import { UsageError } from '../protocol/usage-error.js';
import type { WireSpec } from './spec.js';

/** Null for a server that takes no key. */
export function readKey({ id, key_env: name }: WireSpec, env: NodeJS.ProcessEnv): string | null {
  if (name === null) return null;
  const key = env[name]?.trim();
  if (!key) throw new UsageError(`Model ${id} needs a key, and ${name} is not set. Export ${name} and run again.`);
  // Left to fetch, this would fail with the key in the message.
  if (!/^[\x21-\x7e]+$/.test(key) || /^["']/.test(key)) {
    throw new UsageError(
      `${name} holds quotes, a space, a line break or a character outside ASCII, so it cannot be sent as the key ` +
        `of model ${id}. Set it to the key alone.`,
    );
  }
  return key;
}

export function withoutKey(text: string, key: string | null): string {
  return spellingsOf(key).reduce((result, spelling) => result.replaceAll(spelling, '[key]'), text);
}

export function spellingsOf(key: string | null): string[] {
  if (key === null) return [];
  const inJson = JSON.stringify(key).slice(1, -1);
  return [...new Set([key, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(key)])];
}
