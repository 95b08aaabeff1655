import OpenAI from 'openai';
import type { Message, Reply } from '../protocol/messages.js';
import type { ChatMessage } from './chat-message.js';
import { readChatStream } from './chat-stream.js';
import { emptyTurn } from './history.js';
import type { WireSpec } from './spec.js';
import { sdkOptions, type Wire } from './wire.js';

export function chatWire(spec: WireSpec): Wire {
  const { hostname } = new URL(spec.base_url);
  // OpenAI refuses max_tokens for reasoning models, and Ollama knows nothing else.
  const isOpenAi = spec.provider === 'openai' || /(^|\.)(api\.openai\.com|openai\.azure\.com)$/.test(hostname);
  const cap = { [isOpenAi ? 'max_completion_tokens' : 'max_tokens']: spec.max_output_tokens };
  return {
    settings: { model: spec.name, ...cap, stream_options: { include_usage: true }, ...spec.params },
    conversation: ({ system, messages, tools }) => ({
      messages: [{ role: 'system', content: system }, ...messages.flatMap(toMessages)],
      ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
    }),
    async send(body, { fetch, signal }): Promise<Reply | null> {
      const client = new OpenAI({ ...sdkOptions, baseURL: spec.base_url, fetch });
      const params = { ...body, stream: true } as OpenAI.ChatCompletionCreateParamsStreaming;
      return readChatStream(await client.chat.completions.create(params, { signal }));
    },
  };
}

function toMessages(message: Message): object[] {
  switch (message.role) {
    case 'user':
      return [{ role: 'user', content: message.text }];
    case 'tool':
      return message.results.map(({ call_id, text }) => ({ role: 'tool', tool_call_id: call_id, content: text }));
    case 'assistant':
      return [replayMessage(message.reply)];
  }
}

/** Reasoning goes back under the keys that it came with and no others: each server refuses what it does not know. */
function replayMessage(reply: Reply): object {
  const { tool_calls: nativeCalls = [], ...native } = (reply.native ?? {}) as Partial<ChatMessage>;
  const message = { role: 'assistant', content: reply.text, ...native };
  if (reply.tool_calls.length === 0) return reply.text.trim() ? message : { ...message, content: emptyTurn };
  const calls = reply.tool_calls.map(({ id, ...call }, place) => ({
    ...nativeCalls[place],
    id,
    type: 'function',
    function: call,
  }));
  return { ...message, tool_calls: calls };
}
