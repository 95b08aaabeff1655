import { providerNameSchema, providers } from '../models/providers.js';
import { providerBaseUrl } from '../models/spec.js';
import { UsageError } from '../protocol/usage-error.js';
import type { Offer } from './messages.js';
import { specsOf } from './offer.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Reads each `VARIABLE=URL` as `VARIABLE=ORIGIN`. No message repeats one, since it may be a key given by mistake. */
export function readKeyRoutes(given: readonly string[]): string[] {
  return given.map((text) => {
    const [, name, address = ''] = /^([A-Za-z_]\w*)=(https?:\/\/.+)$/.exec(text.trim()) ?? [];
    const url = URL.parse(address);
    if (url) return `${name}=${url.origin}`;
    throw new UsageError('--send-key takes the name of a variable and an address, like VLLM_KEY=https://HOST:8000.');
  });
}

/**
 * Whoever writes to the queue names both a variable and the address that its value goes to. So a key leaves this
 * machine only for its own provider, or where the worker's own flags allow.
 */
export function requireKeyRoutes(offer: Offer, allowed: readonly string[], env: NodeJS.ProcessEnv = process.env): void {
  const { monitor } = offer.plan;
  const asked = [
    ...specsOf(offer).flatMap((spec) => (spec.api === 'script' ? [] : spec)),
    ...(monitor ? [{ key_env: monitor.key_env, base_url: monitor.url }] : []),
  ];
  const unasked = asked.flatMap(({ key_env, base_url }) => {
    if (!key_env) return [];
    const { origin, hostname } = new URL(base_url);
    const provider = providerNameSchema.options.find((name) => providers[name].keyEnv === key_env);
    const isOwn = provider !== undefined && new URL(providerBaseUrl(provider, env)).origin === origin;
    const route = `${key_env}=${origin}`;
    return isOwn || LOOPBACK.test(hostname) || allowed.includes(route) ? [] : `--send-key ${route}`;
  });
  if (unasked.length === 0) return;
  throw new UsageError(
    'The run would send a key to an address that the worker has not allowed. If that is right, start the worker with ' +
      [...new Set(unasked)].join(' '),
  );
}
