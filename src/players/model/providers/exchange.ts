import type { ClientOptions } from 'openai';
import { awakeMs, setAwakeTimeout } from '../../../core/util/awake-time.js';
import { type LinkedAbort, linkAbort } from '../../../core/util/linked-abort.js';
import { proxyFetch, startOfBody } from '../../../core/util/proxy-fetch.js';

/** An answer that was not a stream. It is kept because the SDKs drop error bodies of unfamiliar shapes. */
export interface PlainAnswer {
  status: number;
  headers: Headers;
  body: string;
}

export interface ExchangeOptions {
  /** Azure's ends in `?api-version=…`. */
  baseUrl: string;
  /** The key and the entry's own headers. */
  headers: Record<string, string>;
  /** How long the server may send nothing at all. */
  stallSeconds: number;
  /** How long the call may take. Keep-alives do not extend it. */
  deadlineSeconds: number;
  maxEventBytes: number;
  maxStreamBytes: number;
}

type ExceededLimit = 'stall' | 'deadline' | 'size';

// Both SDKs add headers from the environment (organisation, project, *_CUSTOM_HEADERS) whatever the address is.
const ALLOWED_SDK_HEADERS = ['accept', 'content-type', 'user-agent', 'anthropic-version'];
const MAX_PLAIN_BYTES = 2 ** 20;

/** The HTTP side of one request: its headers, its limits, and what went wrong. */
export class Exchange {
  readonly signal: AbortSignal;
  plainAnswer: PlainAnswer | null = null;
  exceeded: ExceededLimit | null = null;
  /** Whether the stream has sent `data: [DONE]`. */
  sawDone = false;
  /** In awake time. Null until the model has produced something. */
  lastOutputMs: number | null = null;
  readonly #options: ExchangeOptions;
  readonly #limits = new AbortController();
  readonly #abort: LinkedAbort;
  readonly #cancelDeadline: () => void;
  #cancelStall = (): void => {};

  constructor(options: ExchangeOptions, signal: AbortSignal) {
    this.#options = options;
    this.#cancelDeadline = setAwakeTimeout(() => this.#exceed('deadline'), options.deadlineSeconds * 1000);
    this.#restartStallTimer();
    this.#abort = linkAbort(signal, this.#limits.signal);
    this.signal = this.#abort.signal;
  }

  /** The real key and the address's query are added to each request. Without a dummy key, an SDK would look for one. */
  get sdkOptions(): Pick<ClientOptions, 'maxRetries' | 'logLevel' | 'baseURL' | 'fetch'> & { apiKey: string } {
    const baseURL = this.#options.baseUrl.replace(/\?.*/, '');
    return { apiKey: 'unused', maxRetries: 0, logLevel: 'off', baseURL, fetch: this.#fetch };
  }

  readonly #fetch: typeof fetch = async (url, init) => {
    const fromSdk = [...new Headers(init?.headers)].filter(([name]) => ALLOWED_SDK_HEADERS.includes(name));
    const headers = { ...Object.fromEntries(fromSdk), ...this.#options.headers };
    const query = new URL(this.#options.baseUrl).search;
    const response = await proxyFetch(`${url}${query}`, { ...init, headers, redirect: 'manual' });
    this.#restartStallTimer();
    if (response.ok && response.body && response.headers.get('content-type')?.includes('text/event-stream'))
      return new Response(response.body.pipeThrough(this.#streamWatcher()), response);
    const body = (await startOfBody(response, MAX_PLAIN_BYTES)).toString();
    this.plainAnswer = { status: response.status, headers: response.headers, body };
    throw new Error('The answer was not a stream.');
  };

  /** Called for each event that holds output, which tells a slow model from a server that only sends keep-alives. */
  noteOutput(): void {
    this.lastOutputMs = awakeMs();
  }

  close(): void {
    this.#cancelDeadline();
    this.#cancelStall();
    this.#abort.unlink();
  }

  /** Watches bytes and not events, because the SDKs hide pings and `[DONE]`, and buffer an event of any size. */
  #streamWatcher(): TransformStream<Uint8Array, Uint8Array> {
    let [streamBytes, lineBytes, tail] = [0, 0, ''];
    return new TransformStream({
      transform: (chunk, controller): void => {
        this.#restartStallTimer();
        const text = Buffer.from(chunk).toString('latin1');
        this.sawDone ||= /\ndata: ?\[DONE\]/.test(tail + text);
        tail = (tail + text).slice(-16);
        streamBytes += text.length;
        lineBytes = (text.includes('\n') ? 0 : lineBytes) + text.length - text.lastIndexOf('\n') - 1;
        if (streamBytes > this.#options.maxStreamBytes || lineBytes > this.#options.maxEventBytes) this.#exceed('size');
        else controller.enqueue(chunk);
      },
    });
  }

  #restartStallTimer(): void {
    this.#cancelStall();
    this.#cancelStall = setAwakeTimeout(() => this.#exceed('stall'), this.#options.stallSeconds * 1000);
  }

  #exceed(limit: ExceededLimit): void {
    this.exceeded ??= limit;
    this.#limits.abort();
  }
}
