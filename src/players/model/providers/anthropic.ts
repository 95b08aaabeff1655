import Anthropic from '@anthropic-ai/sdk';
import type { Message, Reply } from '../../../core/protocol/messages.js';
import type { WireSpec } from '../spec.js';
import { readMessageStream } from './anthropic-stream.js';
import { emptyTurn } from './history.js';
import { cacheMark, withCacheMark } from './prompt-cache.js';
import type { Wire } from './wire.js';

export function anthropicWire(spec: WireSpec): Wire {
  return {
    capField: 'max_tokens',
    settings: { model: spec.name, max_tokens: spec.max_output_tokens, ...spec.params },
    conversation: ({ system, messages, tools }) => ({
      // A mark of its own lets episodes share the cached system prompt.
      ...(system.trim() && { system: [{ type: 'text', text: system, cache_control: cacheMark(spec.params) }] }),
      messages: messages
        .map(toMessage)
        .map((each, index) => (index === messages.length - 1 ? withCacheMark(each, spec) : each)),
      ...(tools.length > 0 && {
        tools: tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
      }),
    }),
    async send(body, exchange): Promise<Reply | null> {
      const client = new Anthropic({ ...exchange.sdkOptions, openTelemetry: false });
      const params = { ...body, stream: true } as Anthropic.MessageCreateParamsStreaming;
      return readMessageStream(await client.messages.create(params, { signal: exchange.signal }), exchange);
    },
  };
}

function toMessage(message: Message): Anthropic.MessageParam {
  switch (message.role) {
    case 'user':
      return { role: 'user', content: [{ type: 'text', text: message.text }] };
    case 'tool':
      return {
        role: 'user',
        content: message.results.map(({ call_id, text, is_error }) => ({
          type: 'tool_result',
          tool_use_id: call_id,
          content: text,
          is_error,
        })),
      };
    case 'assistant':
      return { role: 'assistant', content: replayBlocks(message.reply) };
  }
}

function replayBlocks(reply: Reply): Anthropic.ContentBlockParam[] {
  const calls = [...reply.tool_calls];
  const blocks = ((reply.native ?? []) as Anthropic.ContentBlock[]).flatMap((block): Anthropic.ContentBlockParam[] => {
    if (block.type === 'text') return block.text.trim() ? [{ type: 'text', text: block.text }] : [];
    // Thinking that was cut off has no signature, and is refused without one.
    if (block.type === 'thinking') return block.signature ? [block] : [];
    if (block.type !== 'tool_use') return [block as Anthropic.ContentBlockParam];
    const call = calls.shift();
    return call ? [{ ...block, id: call.id, name: call.name, input: JSON.parse(call.arguments) }] : [];
  });
  const last = blocks.at(-1)?.type;
  const endsProperly = last === 'text' || blocks.some((block) => block.type === 'tool_use');
  return endsProperly ? blocks : [...blocks, { type: 'text', text: emptyTurn }];
}
