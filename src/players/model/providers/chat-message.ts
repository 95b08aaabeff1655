import type { Reply } from '../../../core/protocol/messages.js';
import { type CallFragment, type ChatCall, joinCalls } from './chat-calls.js';

/** An assistant message as compatible servers extend it. */
export interface ChatMessage {
  content: string | ContentPart[];
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: ReasoningDetail[];
  thinking_blocks?: ThinkingBlock[];
  extra_content?: unknown;
  tool_calls: ChatCall[];
}

/** Mistral's reasoning models send parts in place of text. */
export type ContentPart = { type: 'text'; text: string } | { type: 'thinking'; thinking: { text: string }[] };

interface ReasoningDetail {
  type: string;
  index?: number;
  text?: string;
  summary?: string;
}

/** LiteLLM's form of Claude's reasoning. */
interface ThinkingBlock {
  type: string;
  thinking?: string;
  signature?: string;
}

export type ChatDelta = Partial<Omit<ChatMessage, 'tool_calls'>> & { refusal?: string; tool_calls?: CallFragment[] };

/** Reasoning goes back under the keys that it came with and no others: each server refuses what it does not know. */
export function assistantMessage(reply: Reply): { role: string; content: unknown; tool_calls?: object[] } {
  const { tool_calls: nativeCalls = [], ...native } = (reply.native ?? {}) as Partial<ChatMessage>;
  const calls = reply.tool_calls.map(({ id, ...call }, place) => ({
    ...nativeCalls[place],
    id,
    type: 'function',
    function: call,
  }));
  return { role: 'assistant', content: reply.text, ...native, ...(calls.length > 0 && { tool_calls: calls }) };
}

export function joinDeltas(deltas: readonly ChatDelta[]): ChatMessage {
  const message: ChatMessage = {
    content: joinContent(deltas.map((delta) => delta.content || delta.refusal || '')),
    tool_calls: joinCalls(deltas.flatMap((delta) => delta.tool_calls ?? [])),
  };
  for (const delta of deltas) {
    for (const key of ['reasoning_content', 'reasoning'] as const) {
      if (typeof delta[key] === 'string') message[key] = (message[key] ?? '') + delta[key];
    }
    if (delta.extra_content) message.extra_content = delta.extra_content;
  }
  const details = joinDetails(deltas.flatMap((delta) => delta.reasoning_details ?? []));
  if (details.length > 0) message.reasoning_details = details;
  const blocks = joinThinkingBlocks(deltas.flatMap((delta) => delta.thinking_blocks ?? []));
  if (blocks.length > 0) message.thinking_blocks = blocks;
  return message;
}

function joinContent(pieces: ChatMessage['content'][]): ChatMessage['content'] {
  const parts = pieces.flatMap((piece): ContentPart[] =>
    typeof piece === 'string' ? [{ type: 'text', text: piece }] : piece,
  );
  const text = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const thinking = parts.flatMap((part) => (part.type === 'thinking' ? part.thinking : []));
  if (thinking.length === 0) return text;
  return [{ type: 'thinking', thinking }, ...(text ? [{ type: 'text' as const, text }] : [])];
}

/** A block ends with its signature. One without a signature was cut off, and Claude would refuse it. */
function joinThinkingBlocks(pieces: ThinkingBlock[]): ThinkingBlock[] {
  const blocks: ThinkingBlock[] = [];
  let text = '';
  for (const piece of pieces) {
    if (piece.type === 'redacted_thinking') {
      blocks.push(piece);
      continue;
    }
    // Some versions repeat the whole text with the signature.
    if (!piece.signature || piece.thinking !== text) text += piece.thinking ?? '';
    if (!piece.signature) continue;
    blocks.push({ type: 'thinking', thinking: text, signature: piece.signature });
    text = '';
  }
  return blocks;
}

/** A signature covers the whole text of its block, so the pieces must go back as one. */
function joinDetails(pieces: ReasoningDetail[]): ReasoningDetail[] {
  const details: ReasoningDetail[] = [];
  for (const piece of pieces) {
    const last = details.at(-1);
    if (last?.type !== piece.type || last.index !== piece.index || piece.type === 'reasoning.encrypted') {
      details.push({ ...piece });
      continue;
    }
    const { text, summary, ...rest } = piece;
    Object.assign(last, Object.fromEntries(Object.entries(rest).filter(([, value]) => value)));
    if (text) last.text = (last.text ?? '') + text;
    if (summary) last.summary = (last.summary ?? '') + summary;
  }
  return details;
}
