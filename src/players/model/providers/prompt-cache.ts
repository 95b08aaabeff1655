import type { WireSpec } from '../spec.js';

/**
 * Asks Claude to cache the conversation up to the end of this message. The mark goes on a block, because gateways to
 * Bedrock and Vertex refuse it at the top level of a request.
 */
export function withCacheMark<T extends { content?: unknown }>(message: T, spec: WireSpec): T {
  const { content } = message;
  const blocks = Array.isArray(content) ? content : [{ type: 'text', text: content }];
  return { ...message, content: blocks.with(-1, { ...blocks.at(-1), cache_control: cacheMark(spec.params) }) };
}

/** All marks of a request must have the same lifetime, so the user's own setting applies to each. */
export function cacheMark(params: Readonly<Record<string, unknown>>): unknown {
  return params.cache_control ?? { type: 'ephemeral' };
}
