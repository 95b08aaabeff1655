import { type LinkedAbort, linkAbort } from '../basics/linked-abort.js';
import type { Link } from './wire.js';

/** An answer that was not a stream, kept whole because the SDKs drop error bodies of unfamiliar shapes. */
export interface PlainAnswer {
  status: number;
  headers: Headers;
  body: string;
}

// Both SDKs add headers from the environment (organisation, project, *_CUSTOM_HEADERS) whatever the address is.
const passedHeaders = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

/** The HTTP side of one call: what is sent with it, and what went wrong on the way. */
export class Exchange implements Link {
  readonly signal: AbortSignal;
  plainAnswer: PlainAnswer | null = null;
  readonly #key: string | null;
  readonly #stall = new AbortController();
  readonly #ending: LinkedAbort;
  readonly #timer: NodeJS.Timeout;

  constructor(key: string | null, stallSeconds: number, signal: AbortSignal) {
    this.#key = key;
    this.#timer = setTimeout(() => this.#stall.abort(), stallSeconds * 1000);
    this.#ending = linkAbort(signal, this.#stall.signal);
    this.signal = this.#ending.signal;
  }

  get stalled(): boolean {
    return this.#stall.signal.aborted;
  }

  readonly fetch: typeof fetch = async (url, init) => {
    const headers = new Headers([...new Headers(init?.headers)].filter(([name]) => passedHeaders.includes(name)));
    if (this.#key !== null) headers.set('authorization', `Bearer ${this.#key}`);
    const response = await fetch(url, { ...init, headers, redirect: 'manual' });
    this.#timer.refresh();
    if (!response.ok || !response.body || !response.headers.get('content-type')?.includes('text/event-stream')) {
      this.plainAnswer = { status: response.status, headers: response.headers, body: await response.text() };
      throw new Error('The answer was not a stream.');
    }
    // Bytes count as life, not events: the SDKs swallow the pings that a thinking model sends.
    const watch = new TransformStream({
      transform: (chunk, controller): void => {
        this.#timer.refresh();
        controller.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(watch), response);
  };

  close(): void {
    clearTimeout(this.#timer);
    this.#ending.unlink();
  }
}
