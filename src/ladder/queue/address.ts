import { isIP } from 'node:net';
import type { RedisOptions } from 'ioredis';
import { UsageError } from '../../core/usage-error.js';

export const PASSWORD_VARIABLE = 'BOXSCORE_QUEUE_PASSWORD';

export interface QueueOptions {
  /** `redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]`, or `rediss://` for TLS. */
  url: string;
  /** How long the other side may say nothing before it is given up on. Give the run and its workers the same. */
  silenceSeconds?: number;
}

export interface QueueAddress {
  /** Without the user and the password. */
  shown: string;
  redis: Pick<RedisOptions, 'host' | 'port' | 'db' | 'username' | 'password' | 'tls'>;
  silenceSeconds: number;
}

const SILENCE_SECONDS = 30;

/** No message repeats the URL, since it may hold a password. */
export function readQueueAddress(queue: string | QueueOptions): QueueAddress {
  const { url: text, silenceSeconds = SILENCE_SECONDS } = typeof queue === 'string' ? { url: queue } : queue;
  const url = URL.parse(text.trim());
  const isSound = url && /^(redis|valkey)s?:$/.test(url.protocol) && /^(\/\d{0,5})?$/.test(url.pathname);
  if (!isSound || url.hostname === '' || url.search || url.hash) {
    throw new UsageError(
      "The queue's URL cannot be read. Write it like redis://HOST:6379 or rediss://USER@HOST:6379/0, " +
        `and put a password in ${PASSWORD_VARIABLE}.`,
    );
  }
  if (!(silenceSeconds > 0)) throw new UsageError("The queue's silenceSeconds must be above 0.");
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const redis = {
    host,
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decoded(url.username) || undefined,
    password: decoded(url.password) || process.env[PASSWORD_VARIABLE]?.replace(/[\r\n]+$/, '') || undefined,
    ...(['rediss:', 'valkeys:'].includes(url.protocol) && { tls: isIP(host) ? {} : { servername: host } }),
  };
  return { shown: `${url.protocol}//${url.host}${url.pathname}`, redis, silenceSeconds };
}

/** A `%` that begins no escape stands for itself. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
