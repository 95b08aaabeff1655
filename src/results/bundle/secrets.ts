import { brotliDecompressSync } from 'node:zlib';
import { parse } from 'yaml';
import { z } from 'zod';
import { UsageError } from '../../core/usage-error.js';
import { spellingsOf, withoutScheme } from '../../players/model/providers/keys.js';
import { providers } from '../../players/model/providers/providers.js';
import { SHORTEST_KEY } from '../../receipts/folder/scrub.js';
import type { Run } from '../../receipts/formats/plan.js';
import type { Chunks, Contents } from '../archive/contents.js';
import { isPacked } from '../archive/layout.js';
import { pageLines, unpackedLine } from '../archive/packed-page.js';

const WELL_KNOWN =
  /_API_KEY$|^(ANTHROPIC_AUTH|HF|HUGGING_FACE_HUB|GITHUB|GH)_TOKEN$|^AWS_(SECRET_ACCESS_KEY|SESSION_TOKEN)$/;
const ladderSchema = z.object({ seed_env: z.string().optional() });
const variablesSchema = z.object({
  key_env: z.string().nullish(),
  headers_env: z.record(z.string(), z.string()).optional(),
});

export interface KnownKeys {
  encodings: { variable: string; bytes: Buffer }[];
  /** The run's own variables that are not set now, so that their values could not be looked for. */
  unset: string[];
}

export async function secretsOf(contents: Contents, { plan, copies }: Run): Promise<KnownKeys> {
  const named = [...plan.models.map(({ settings }) => settings), plan.judge?.settings, plan.monitor].flatMap(
    (settings) => {
      const { key_env, headers_env = {} } = variablesSchema.safeParse(settings).data ?? {};
      return [key_env, ...Object.values(headers_env)];
    },
  );
  for (const { folder } of copies)
    named.push(ladderSchema.safeParse(parse(await contents.text(`${folder}/ladder.yaml`))).data?.seed_env);
  const own = [...new Set(named.filter((name) => typeof name === 'string'))];
  const usual = Object.values(providers).flatMap(({ keyEnv }) => keyEnv ?? []);
  const variables = new Set([...own, ...usual, ...Object.keys(process.env).filter((name) => WELL_KNOWN.test(name))]);
  const encodings = [...variables].flatMap((variable) => {
    const value = withoutScheme(process.env[variable]?.trim() ?? '');
    return value.length < SHORTEST_KEY
      ? []
      : encodingsOf(value).map((text) => ({ variable, bytes: Buffer.from(text) }));
  });
  return { encodings, unset: own.filter((name) => !process.env[name]?.trim()) };
}

/** Passes a file's content on, and throws if it contains a secret. */
export async function* withoutSecrets(name: string, chunks: Chunks, { encodings }: KnownKeys): AsyncIterable<Buffer> {
  const search = (content: Buffer): void => {
    const found = encodings.find(({ bytes }) => content.includes(bytes));
    if (!found) return;
    throw new UsageError(
      `${name} holds the value of ${found.variable}, so no bundle was written. ` +
        'Replace it there with [key] and bundle again, or revoke the key and unset the variable.',
    );
  };
  const overlap = Math.max(1, ...encodings.map(({ bytes }) => bytes.length));
  const isPage = name.endsWith('.html') && encodings.length > 0;
  const packed: Buffer[] = [];
  let tail = Buffer.alloc(0);
  for await (const chunk of isPage ? pageLines(chunks) : chunks) {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    const joined = Buffer.concat([tail, bytes]);
    search(joined);
    tail = joined.subarray(-overlap);
    const unpacked = isPage && unpackedLine(bytes);
    if (unpacked) search(unpacked);
    if (isPacked(name)) packed.push(bytes);
    yield bytes;
  }
  if (packed.length > 0 && encodings.length > 0) search(brotliDecompressSync(Buffer.concat(packed)));
}

/** A tool call's arguments are JSON inside JSON, and a header may carry a key in Base64 at any of three offsets. */
function encodingsOf(value: string): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const once = spellingsOf(value);
  const base64 = [0, 1, 2].map((skip) => {
    const bytes = Buffer.from(value).subarray(skip);
    return bytes.subarray(0, bytes.length - (bytes.length % 3)).toString('base64');
  });
  return [...new Set([...once, ...once.map(inJson), ...base64.filter(({ length }) => length >= 2 * SHORTEST_KEY)])];
}
