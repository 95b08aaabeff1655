import { parseObject } from './strings.js';

/** An assistant message as compatible servers extend it. */
export interface ChatMessage {
  content: string | ContentPart[];
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: ReasoningDetail[];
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

interface ChatCall {
  id: string;
  function: { name: string; arguments: string };
  extra_content?: unknown;
}

interface CallFragment {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
  extra_content?: unknown;
}

export type ChatDelta = Partial<Omit<ChatMessage, 'tool_calls'>> & { refusal?: string; tool_calls?: CallFragment[] };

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
  return details.length > 0 ? { ...message, reasoning_details: details } : message;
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

function joinCalls(fragments: CallFragment[]): ChatCall[] {
  const calls: ChatCall[] = [];
  const open = new Map<number | undefined, ChatCall>();
  for (const fragment of fragments) {
    const written = fragment.function?.arguments ?? '';
    // Some llama.cpp builds send an object.
    const text = typeof written === 'string' ? written : JSON.stringify(written);
    let call = open.get(fragment.index);
    if (call === undefined || startsAnother(call, fragment, text)) {
      call = { id: '', function: { name: '', arguments: '' } };
      calls.push(call);
      open.set(fragment.index, call);
    }
    call.id ||= fragment.id ?? '';
    call.function.name ||= fragment.function?.name ?? '';
    call.function.arguments += text;
    if (fragment.extra_content) call.extra_content = fragment.extra_content;
  }
  return calls;
}

/** Some servers give every call the same index or none, and others repeat the name in each fragment. */
function startsAnother(call: ChatCall, fragment: CallFragment, text: string): boolean {
  if (!fragment.function?.name || !call.function.name) return false;
  if (fragment.id && call.id && fragment.id !== call.id) return true;
  return text.trim() !== '' && parseObject(call.function.arguments) !== null;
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
