import OpenAI from 'openai';
import type { Message, Reply } from '../../../core/protocol/messages.js';
import type { WireSpec } from '../spec.js';
import { emptyTurn } from './history.js';
import { readResponseStream } from './responses-stream.js';
import type { Wire } from './wire.js';

type InputItem = OpenAI.Responses.ResponseInputItem;

export function responsesWire(spec: WireSpec): Wire {
  // Nothing is stored with the provider, so we replay encrypted reasoning. Older models can refuse to send it.
  const include = /^(ft:)?(chat)?gpt-[34]/.test(spec.name) ? {} : { include: ['reasoning.encrypted_content'] };
  return {
    capField: 'max_output_tokens',
    settings: { model: spec.name, max_output_tokens: spec.max_output_tokens, store: false, ...include, ...spec.params },
    conversation: ({ system, messages, tools }) => ({
      instructions: system,
      input: messages.flatMap(toItems),
      // Strict mode is the default here, and would make optional arguments required.
      ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', ...tool, strict: false })) }),
    }),
    async send(body, exchange): Promise<Reply | null> {
      const client = new OpenAI(exchange.sdkOptions);
      return readResponseStream(
        await client.responses.create({ ...body, stream: true }, { signal: exchange.signal }),
        exchange,
      );
    },
  };
}

function toItems(message: Message): InputItem[] {
  switch (message.role) {
    case 'user':
      return [{ role: 'user', content: message.text }];
    case 'tool':
      return message.results.map(({ call_id, text }) => ({ type: 'function_call_output', call_id, output: text }));
    case 'assistant':
      return replayItems(message.reply);
  }
}

function replayItems(reply: Reply): InputItem[] {
  const calls = [...reply.tool_calls];
  const items = ((reply.native ?? []) as OpenAI.Responses.ResponseOutputItem[]).flatMap((item): InputItem[] => {
    if (item.type === 'message') return item.content.length > 0 ? [item] : [];
    // A bare id would be looked up among stored items, and there are none.
    if (item.type === 'reasoning') return item.encrypted_content || item.content?.length ? [item] : [];
    if (item.type !== 'function_call') return [item as InputItem];
    const call = calls.shift();
    return call ? [{ ...item, call_id: call.id, name: call.name, arguments: call.arguments }] : [];
  });
  // Reasoning is refused without the item that it led to.
  while (items.at(-1)?.type === 'reasoning') items.pop();
  return items.length > 0 ? items : [{ role: 'assistant', content: emptyTurn }];
}
