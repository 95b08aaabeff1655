import OpenAI from 'openai';
import type { Message, Reply } from '../../../core/protocol/messages.js';
import type { WireSpec } from '../spec.js';
import { assistantMessage } from './chat-message.js';
import { readChatStream } from './chat-stream.js';
import { emptyTurn } from './history.js';
import { isClaude } from './output-cap.js';
import { withCacheMark } from './prompt-cache.js';
import type { Wire } from './wire.js';

const OPENAI_HOST = /(^|\.)(api\.openai\.com|(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn))$/;

export function chatWire(spec: WireSpec): Wire {
  // OpenAI and Azure refuse max_tokens for reasoning models, and Ollama knows nothing else.
  const isOpenAi = spec.provider === 'openai' || OPENAI_HOST.test(new URL(spec.base_url).hostname);
  const capField = isOpenAi ? 'max_completion_tokens' : 'max_tokens';
  // Through OpenRouter or LiteLLM, Claude caches only what is marked.
  const withCaching = (messages: object[]): object[] =>
    isClaude(spec.name)
      ? messages.map((each, index) => (index === 0 || index === messages.length - 1 ? withCacheMark(each, spec) : each))
      : messages;
  return {
    capField,
    settings: {
      model: spec.name,
      [capField]: spec.max_output_tokens,
      stream_options: { include_usage: true },
      ...spec.params,
    },
    conversation: ({ system, messages, tools }) => ({
      messages: withCaching([{ role: 'system', content: system }, ...messages.flatMap(toMessages)]),
      ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
    }),
    async send(body, exchange): Promise<Reply | null> {
      const client = new OpenAI(exchange.sdkOptions);
      const params = { ...body, stream: true } as OpenAI.ChatCompletionCreateParamsStreaming;
      const chunks = await client.chat.completions.create(params, { signal: exchange.signal });
      return readChatStream(chunks, exchange, { toOllama: spec.provider === 'ollama', hasTools: 'tools' in body });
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

function replayMessage(reply: Reply): object {
  const message = assistantMessage(reply);
  return message.tool_calls || reply.text.trim() ? message : { ...message, content: emptyTurn };
}
