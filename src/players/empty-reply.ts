import type { Reply } from '../core/protocol/messages.js';

/** The base of a reply that no server sent. */
export function emptyReply(): Reply {
  const unknown = { usage: null, served_model: null, served_by: null, native: null };
  return { text: '', reasoning: '', tool_calls: [], ending: 'complete', ...unknown };
}
