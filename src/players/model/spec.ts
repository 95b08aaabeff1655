import { z } from 'zod';
import { UsageError } from '../../core/usage-error.js';
import { type ModelEntry, type ModelFields, priceSchema, type WireApi, wireApiSchema } from './entry.js';
import { checkEntry, checkedBaseUrl } from './entry-checks.js';
import { localFields, localSettings, localSettingsSchema } from './local/settings.js';
import { defaultOutputCap } from './providers/output-cap.js';
import { ollamaUrl, type ProviderName, providerNameSchema, providers } from './providers/providers.js';

const scriptSpecSchema = z.object({ api: z.literal('script'), id: z.string(), name: z.string() });

const wireSpecSchema = z.object({
  api: wireApiSchema,
  id: z.string(),
  name: z.string(),
  /** Null for a server of the user's own. */
  provider: z.enum([...providerNameSchema.options, 'local']).nullable(),
  base_url: z.string(),
  key_env: z.string().nullable(),
  /** Maps a header's name to the variable that holds its value. */
  headers_env: z.record(z.string(), z.string()).optional(),
  /** The entry's own price. Null leaves it to the price list. */
  price: priceSchema.nullable(),
  max_output_tokens: z.int().positive(),
  params: z.record(z.string(), z.unknown()),
  /** Only for a model whose server we run. */
  local: localSettingsSchema.optional(),
});
export type WireSpec = z.infer<typeof wireSpecSchema>;
export type LocalSpec = WireSpec & Required<Pick<WireSpec, 'local'>>;

/** A model with every default filled in. It holds no key, so it can be stored. */
export const modelSpecSchema = z.discriminatedUnion('api', [scriptSpecSchema, wireSpecSchema]);
export type ModelSpec = z.infer<typeof modelSpecSchema>;

export function resolveModelSpec(entry: ModelEntry, env: NodeJS.ProcessEnv = process.env): ModelSpec {
  const fields = typeof entry === 'string' ? { id: entry } : entry;
  checkEntry(fields);
  const { id } = fields;
  const [prefix = '', ...rest] = id.split('/');
  if (prefix === 'script') return scriptSpec(fields, rest.join('/'));

  const server = wireServer(fields, prefix, rest.join('/'), env);
  const headers = Object.keys(fields.headers_env ?? {});
  if (server.key_env !== null && headers.some((name) => name.toLowerCase() === 'authorization')) {
    throw new UsageError(
      `Model ${id}: the authorization header already carries ${server.key_env}. Remove it from headers_env.`,
    );
  }
  return {
    ...server,
    price: fields.price ?? (server.local ? { input: 0, output: 0 } : null),
    max_output_tokens: fields.max_output_tokens ?? defaultOutputCap(server.provider, server.name),
    params: fields.params ?? {},
    ...(headers.length > 0 && { headers_env: fields.headers_env }),
  };
}

/** Which server is called, and under which name and key. */
type Server = Omit<WireSpec, 'price' | 'max_output_tokens' | 'params'>;

/** The id is `prefix/rest`. */
function wireServer(fields: ModelFields, prefix: string, rest: string, env: NodeJS.ProcessEnv): Server {
  const { id } = fields;
  if (prefix === 'local' && (fields.api === undefined || fields.base_url === undefined))
    return localServer(fields, rest);
  const misplaced = localFields.filter((name) => fields[name] !== undefined);
  if (misplaced.length > 0) {
    throw new UsageError(`Model ${id}: ${misplaced.join(', ')} can be set only for local/NAME, with no base_url.`);
  }
  const provider = providerNameSchema.safeParse(prefix).data;
  // With both api and base_url the id is only a label: vLLM serves names such as openai/gpt-oss-20b.
  if (fields.api !== undefined && fields.base_url !== undefined) {
    const server = { base_url: ownBaseUrl(id, fields.base_url, fields.api), key_env: fields.key_env ?? null };
    return { api: fields.api, id, name: fields.name ?? id, provider: null, ...server };
  }
  if (provider === undefined) {
    throw new UsageError(
      `Model ${id} has no known prefix. Start it with anthropic/, openai/, openrouter/, ollama/, local/ or script/, ` +
        'or give it both api and base_url in a ladder file.',
    );
  }
  const name = fields.name ?? rest;
  if (name === '') throw new UsageError(`Model ${id} names only a provider. Write it as ${provider}/NAME.`);
  const api = fields.api ?? providers[provider].api;
  // The provider's key goes to an address from a file only when the file asks for that key by name.
  const key_env = fields.key_env ?? (fields.base_url === undefined ? providers[provider].keyEnv : null);
  const base_url =
    fields.base_url === undefined ? providerBaseUrl(provider, env) : ownBaseUrl(id, fields.base_url, api);
  return { api, id, name, provider, base_url, key_env };
}

export function isLocal(spec: ModelSpec): spec is LocalSpec {
  return spec.api !== 'script' && spec.local !== undefined;
}

function localServer(fields: ModelFields, rest: string): Server {
  const { id, name = rest } = fields;
  if (name === '') throw new UsageError(`Model ${id} names only a provider. Write it as local/NAME.`);
  const extra = (['api', 'base_url', 'key_env', 'headers_env'] as const).filter((field) => fields[field] !== undefined);
  if (extra.length > 0) {
    throw new UsageError(
      `Model ${id} is run by boxscore. Remove ${extra.join(', ')}, or give both api and base_url for your own server.`,
    );
  }
  // The port and the key are new at each start of the server.
  const server = { base_url: 'http://127.0.0.1/v1', key_env: null };
  return { api: 'chat', id, name, provider: 'local', ...server, local: localSettings(fields, name) };
}

function scriptSpec({ id, ...others }: ModelFields, name: string): ModelSpec {
  if (name === '') throw new UsageError(`Model ${id} names no control. Write it like script/reference.`);
  const extra = Object.keys(others);
  if (extra.length > 0)
    throw new UsageError(`Model ${id} is scripted and takes no settings. Remove ${extra.join(', ')}.`);
  return { api: 'script', id, name };
}

function ownBaseUrl(id: string, address: string, api: WireApi): string {
  const url = checkedBaseUrl(address, `The base_url of model ${id}`);
  // The Anthropic SDK adds /v1 by itself.
  return api === 'anthropic' ? url.replace(/\/v1(?=$|\?)/, '') : url;
}

export function providerBaseUrl(provider: ProviderName, env: NodeJS.ProcessEnv): string {
  const { baseUrl, baseUrlEnv } = providers[provider];
  const address = baseUrlEnv && env[baseUrlEnv]?.trim();
  if (!baseUrlEnv || !address) return baseUrl;
  return checkedBaseUrl(provider === 'ollama' ? ollamaUrl(address) : address, baseUrlEnv);
}
