import { FEEDBACK } from '../../../core/protocol/feedback.js';
import type { Message, ToolCall } from '../../../core/protocol/messages.js';
import { mapStrings } from '../../../core/util/json.js';
import { parseObject } from './json-object.js';

/** Replaces an empty assistant turn: servers refuse one, and strict chat templates need the roles to alternate. */
export const emptyTurn = FEEDBACK.emptyTurn;

/** The conversation in a form that every server accepts. A message's form never changes as the history grows. */
export function replayable(messages: readonly Message[]): Message[] {
  return messages.map((message, index) => replayableMessage(message, messages[index + 1]));
}

function replayableMessage(message: Message, next: Message | undefined): Message {
  switch (message.role) {
    case 'user':
      return { role: 'user', text: filled(message.text) };
    case 'tool':
      return { role: 'tool', results: message.results.map((result) => ({ ...result, text: filled(result.text) })) };
    case 'assistant': {
      // A server may parse calls out of a reply though it was offered no tools. Those get no result, so they must go.
      const calls = next?.role === 'tool' ? message.reply.tool_calls : [];
      return { role: 'assistant', reply: { ...message.reply, tool_calls: calls.map(replayableCall) } };
    }
  }
}

function filled(text: string): string {
  return text.trim() === '' ? FEEDBACK.noOutput : text;
}

function replayableCall(call: ToolCall): ToolCall {
  const name = call.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
  return { id: call.id, name, arguments: replayableArguments(call.arguments) };
}

function replayableArguments(text: string): string {
  const parsed = parseObject(text);
  if (parsed === null) return '{}';
  // A lone surrogate can hide in an escape, which the server decodes.
  if (text.isWellFormed() && !text.includes('\\u')) return text;
  const repaired = JSON.stringify(mapStrings(parsed, (each) => each.toWellFormed()));
  return repaired === JSON.stringify(parsed) ? text : repaired;
}
