import type OpenAI from 'openai';
import type { Reply } from '../../../core/protocol/messages.js';
import type { Exchange } from './exchange.js';
import { StreamError } from './wire.js';

type OutputItem = OpenAI.Responses.ResponseOutputItem;

export async function readResponseStream(
  events: AsyncIterable<OpenAI.Responses.ResponseStreamEvent>,
  exchange: Exchange,
): Promise<Reply | null> {
  const streamed: OutputItem[] = [];
  let response: OpenAI.Responses.Response | null = null;
  for await (const event of events) {
    if (event.type === 'error') throw new StreamError(event);
    if (event.type === 'response.failed') throw new StreamError(event.response.error ?? 'The response failed.');
    if ('delta' in event && event.delta) exchange.noteOutput();
    if (event.type === 'response.output_item.done') streamed.push(event.item);
    if (event.type === 'response.completed' || event.type === 'response.incomplete') response = event.response;
  }
  return response && replyOf(response, response.output?.length ? response.output : streamed);
}

function replyOf(response: OpenAI.Responses.Response, items: OutputItem[]): Reply {
  const parts = items.flatMap((item) => (item.type === 'message' ? item.content : []));
  const thoughts = items
    .filter((item) => item.type === 'reasoning')
    .flatMap((item) => [...(item.summary ?? []), ...(item.content ?? [])]);
  const isFiltered = response.incomplete_details?.reason === 'content_filter';
  const isRefusal = isFiltered || parts.some((part) => part.type === 'refusal');
  const { usage } = response;
  return {
    text: parts.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join('\n'),
    reasoning: thoughts.map((thought) => thought.text).join('\n'),
    tool_calls: items.flatMap((item) => {
      if (item.type !== 'function_call' && item.type !== 'custom_tool_call') return [];
      const written = item.type === 'function_call' ? item.arguments : item.input;
      return { id: item.call_id ?? '', name: item.name ?? '', arguments: written ?? '' };
    }),
    ending: isRefusal ? 'refusal' : response.status === 'incomplete' ? 'cut_off' : 'complete',
    ...(isFiltered && { ending_detail: 'content_filter' }),
    usage: usage
      ? {
          input: usage.input_tokens,
          output: usage.output_tokens,
          cache_read: usage.input_tokens_details?.cached_tokens ?? 0,
          cache_write: usage.input_tokens_details?.cache_write_tokens ?? 0,
          reasoning: usage.output_tokens_details?.reasoning_tokens ?? 0,
        }
      : null,
    served_model: response.model ?? null,
    served_by: null,
    native: items,
  };
}
