import type { Reply } from '../../../core/protocol/messages.js';
import type { ModelRequest } from '../../../core/protocol/model.js';
import type { Exchange } from './exchange.js';

/** What one wire API does differently from the others. */
export interface Wire {
  /** The part of every request body that is not the conversation. */
  readonly settings: Record<string, unknown>;
  /** The field of `settings` that holds the output cap. */
  readonly capField: string;
  conversation(request: ModelRequest): Record<string, unknown>;
  /** Resolves to null when the stream ends before the reply does. */
  send(body: Record<string, unknown>, exchange: Exchange): Promise<Reply | null>;
}

/** The server reported an error in the middle of a stream. */
export class StreamError extends Error {
  constructor(readonly error: unknown) {
    super('The server reported an error.');
  }
}
