import type { Reply } from '../protocol/messages.js';
import type { ModelRequest } from '../protocol/model.js';

/** What one wire API does differently from the others. */
export interface Wire {
  /** The part of every request body that is not the conversation. */
  readonly settings: Record<string, unknown>;
  conversation(request: ModelRequest): Record<string, unknown>;
  /** Resolves to null when the stream ends before the reply does. */
  send(body: Record<string, unknown>, link: Link): Promise<Reply | null>;
}

export interface Link {
  fetch: typeof fetch;
  signal: AbortSignal;
}

/** The server reported an error in the middle of a stream. */
export class StreamError extends Error {
  constructor(readonly error: unknown) {
    super('The server reported an error.');
  }
}

/** Given to either SDK. The real key is added by the link; without a dummy an SDK would look for one by itself. */
export const sdkOptions = { apiKey: 'unused', maxRetries: 0, logLevel: 'off' } as const;
