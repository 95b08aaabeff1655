import type { Reply, Usage } from '../../../core/protocol/messages.js';
import type { WireApi } from '../../model/entry.js';
import { assistantMessage } from '../../model/providers/chat-message.js';
import { type JsonObject, parseObject } from '../../model/providers/json-object.js';

/** A reply in one API's format, both as a JSON body and as the events of a stream. */
export interface WrittenReply {
  whole: JsonObject;
  events: JsonObject[];
}

/** `id` is unique in the episode. */
type ReplyWriter = (reply: Reply, head: { id: string; model: string }) => WrittenReply;

const NO_USAGE: Usage = { input: 0, output: 0, cache_read: 0, cache_write: 0, reasoning: 0 };

const chat: ReplyWriter = (reply, head) => {
  const message = assistantMessage(reply);
  const finish_reason = {
    complete: message.tool_calls ? 'tool_calls' : 'stop',
    malformed_call: 'stop',
    refusal: 'content_filter',
    cut_off: 'length',
    context_overflow: 'length',
  }[reply.ending];
  const { input, output, cache_read, reasoning } = reply.usage ?? NO_USAGE;
  const usage = {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    prompt_tokens_details: { cached_tokens: cache_read },
    completion_tokens_details: { reasoning_tokens: reasoning },
  };
  const common = { ...head, created: unixTime() };
  const chunk = { ...common, object: 'chat.completion.chunk' };
  // JSON leaves out an undefined list of calls.
  const delta = { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ index, ...call })) };
  return {
    whole: { ...common, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      { ...chunk, choices: [{ index: 0, delta, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ],
  };
};

const anthropic: ReplyWriter = (reply, head) => {
  const calls = [...reply.tool_calls];
  // Each block has its whole form, the form that opens it in a stream, and the deltas that fill it.
  const blocks = ((reply.native ?? []) as JsonObject[]).map((block): [JsonObject, JsonObject, JsonObject[]] => {
    const { type, text, thinking, signature } = block;
    if (type === 'text') return [block, { ...block, text: '' }, [{ type: 'text_delta', text }]];
    if (type === 'thinking') {
      const deltas = [
        { type: 'thinking_delta', thinking },
        { type: 'signature_delta', signature: signature ?? '' },
      ];
      return [block, { ...block, thinking: '', signature: '' }, deltas];
    }
    const call = type === 'tool_use' ? calls.shift() : undefined;
    if (call === undefined) return [block, block, []];
    const use = { ...block, id: call.id, input: {} };
    const deltas = [{ type: 'input_json_delta', partial_json: call.arguments }];
    return [{ ...use, input: parseObject(call.arguments) ?? {} }, use, deltas];
  });
  const stop_reason = {
    complete: reply.tool_calls.length > 0 ? 'tool_use' : 'end_turn',
    malformed_call: 'end_turn',
    refusal: 'refusal',
    cut_off: 'max_tokens',
    context_overflow: 'model_context_window_exceeded',
  }[reply.ending];
  const { input, output, cache_read, cache_write } = reply.usage ?? NO_USAGE;
  const usage = {
    input_tokens: input - cache_read - cache_write,
    cache_read_input_tokens: cache_read,
    cache_creation_input_tokens: cache_write,
    output_tokens: output,
  };
  const message = { ...head, type: 'message', role: 'assistant', stop_sequence: null, usage };
  return {
    whole: { ...message, content: blocks.map(([whole]) => whole), stop_reason },
    events: [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      ...blocks.flatMap(([, content_block, deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage },
      { type: 'message_stop' },
    ],
  };
};

const responses: ReplyWriter = (reply, head) => {
  const items = (reply.native ?? []) as JsonObject[];
  const { input, output, cache_read, reasoning } = reply.usage ?? NO_USAGE;
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cache_read },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reasoning },
    total_tokens: input + output,
  };
  const status = reply.ending === 'complete' ? 'completed' : 'incomplete';
  const reason = reply.ending === 'refusal' ? 'content_filter' : 'max_output_tokens';
  const common = { ...head, object: 'response', created_at: unixTime(), error: null };
  const whole = {
    ...common,
    status,
    incomplete_details: status === 'completed' ? null : { reason },
    output: items,
    usage,
  };
  const events = [
    { type: 'response.created', response: { ...common, status: 'in_progress', output: [], usage: null } },
    ...items.flatMap((item, output_index) => itemEvents(item).map((event) => ({ ...event, output_index }))),
    { type: `response.${status}`, response: whole },
  ];
  return { whole, events: events.map((event, sequence_number) => ({ ...event, sequence_number })) };
};

function itemEvents(item: JsonObject): JsonObject[] {
  const item_id = item.id;
  const around = (empty: JsonObject, inner: JsonObject[]): JsonObject[] => [
    { type: 'response.output_item.added', item: { ...item, ...empty } },
    ...inner.map((event) => ({ ...event, item_id })),
    { type: 'response.output_item.done', item },
  ];
  if (item.type === 'function_call') {
    return around({ arguments: '' }, [
      { type: 'response.function_call_arguments.delta', delta: item.arguments },
      { type: 'response.function_call_arguments.done', arguments: item.arguments },
    ]);
  }
  if (item.type !== 'message') return around({}, []);
  const parts = (item.content as JsonObject[]).flatMap((part, content_index) => {
    const [kind, field] = part.type === 'refusal' ? ['refusal', 'refusal'] : ['output_text', 'text'];
    return [
      { type: 'response.content_part.added', content_index, part: { ...part, [field]: '' } },
      { type: `response.${kind}.delta`, content_index, delta: part[field] },
      { type: `response.${kind}.done`, content_index, [field]: part[field] },
      { type: 'response.content_part.done', content_index, part },
    ];
  });
  return around({ content: [] }, parts);
}

function unixTime(): number {
  return Math.floor(Date.now() / 1000);
}

/** The agent gets the assembled reply, so a server's way of streaming cannot count against it. */
export const REPLY_WRITERS: Record<WireApi, ReplyWriter> = { chat, anthropic, responses };
