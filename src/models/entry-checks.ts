import { UsageError } from '../protocol/usage-error.js';
import type { ModelFields } from './entry.js';

const keyShape = /(^|\s)(sk-[\w-]{8,}|(gsk|hf)_[A-Za-z0-9]{20,}|xai-\w{20,}|AIza[\w-]{20,})|^Bearer\s+\S+$/;
const keyField =
  /(^|[_-])(api[_-]?key|secret|password|authorization|(access|auth|api|bearer)[_-]?token)$|^(key|token)$/i;
const keyMend = 'Put the key in an environment variable, and give the name of that variable as key_env.';

const capParams = ['max_tokens', 'max_completion_tokens', 'max_output_tokens', 'n_predict'];
// These would replace the conversation, or buy more than the one reply that the cost bound allows for.
const reservedParams = [
  ...['model', 'models', 'messages', 'input', 'system', 'instructions', 'tools', 'stream', 'stream_options'],
  ...['n', 'best_of', 'background', 'conversation', 'previous_response_id'],
];

/** An entry is stored in receipts, so it may hold no key. No message repeats the suspect value. */
export function checkEntry({ id, key_env: keyEnv, params = {} }: ModelFields): void {
  if (keyEnv !== undefined && !isVariableName(keyEnv)) {
    throw new UsageError(`Model ${id}: key_env looks like a key, not like the name of a variable. ${keyMend}`);
  }
  if (holdsKey(params)) throw new UsageError(`Model ${id}: params seems to hold a key. ${keyMend}`);
  for (const name of Object.keys(params)) {
    if (capParams.includes(name)) {
      throw new UsageError(`Model ${id}: params may not set ${name}. Set max_output_tokens beside params instead.`);
    }
    if (reservedParams.includes(name)) {
      throw new UsageError(`Model ${id}: params may not set ${name}, which boxscore decides. Remove it.`);
    }
  }
}

/** `source` says where the address came from, for the message. */
export function checkedBaseUrl(address: string, source: string): string {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (url === null || !['http:', 'https:'].includes(url.protocol)) {
    throw new UsageError(`${source} is not an HTTP address. Write it like http://127.0.0.1:8000/v1.`);
  }
  if (url.username || url.password || url.search) {
    throw new UsageError(`${source} has credentials or a query in it, and would be stored in receipts. ${keyMend}`);
  }
  return url.origin + url.pathname.replace(/\/(chat\/completions|responses|messages)\/*$/, '').replace(/\/+$/, '');
}

function isVariableName(text: string): boolean {
  const hasRandomRun = text.split('_').some((word) => word.length >= 20 && /\d/.test(word));
  return /^[A-Za-z_]\w*$/.test(text) && !keyShape.test(text) && !hasRandomRun;
}

function holdsKey(value: unknown): boolean {
  if (typeof value === 'string') return keyShape.test(value);
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([name, inner]) => keyField.test(name) || holdsKey(inner));
}
