import type Anthropic from '@anthropic-ai/sdk';
import type { Reply, Usage } from '../../../core/protocol/messages.js';
import type { Exchange } from './exchange.js';

/** The SDK's own accumulator repairs broken JSON, and we need arguments as the model wrote them. */
export async function readMessageStream(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  exchange: Exchange,
): Promise<Reply | null> {
  const blocks: Anthropic.ContentBlock[] = [];
  const argumentTexts = new Map<Anthropic.ContentBlock, string>();
  let counts: Partial<Anthropic.Usage> = {};
  let model: string | null = null;
  let stop: Anthropic.RawMessageDeltaEvent.Delta | undefined;

  for await (const event of events) {
    if (event.type === 'message_start') {
      model = event.message.model ?? null;
      counts = { ...event.message.usage };
    } else if (event.type === 'content_block_start') {
      blocks[event.index] = event.content_block;
    } else if (event.type === 'content_block_delta') {
      const { delta } = event;
      if (Object.entries(delta).some(([name, value]) => name !== 'type' && value)) exchange.noteOutput();
      const block = blocks[event.index];
      if (block?.type === 'text' && delta.type === 'text_delta') block.text = (block.text ?? '') + delta.text;
      if (block?.type === 'thinking' && delta.type === 'thinking_delta')
        block.thinking = (block.thinking ?? '') + delta.thinking;
      if (block?.type === 'thinking' && delta.type === 'signature_delta') block.signature = delta.signature;
      if (block && delta.type === 'input_json_delta') {
        argumentTexts.set(block, (argumentTexts.get(block) ?? '') + delta.partial_json);
      }
    } else if (event.type === 'message_delta') {
      if (event.delta.stop_reason) stop = event.delta;
      // These are running totals, and null where they have not changed.
      Object.assign(
        counts,
        Object.fromEntries(Object.entries(event.usage ?? {}).filter(([, count]) => count !== null)),
      );
    }
  }
  if (stop === undefined) return null;

  const content = blocks.filter(Boolean);
  return {
    text: content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n'),
    reasoning: content.flatMap((block) => (block.type === 'thinking' ? [block.thinking] : [])).join('\n'),
    tool_calls: content
      .filter((block) => block.type === 'tool_use')
      .map((block) => ({
        id: block.id ?? '',
        name: block.name,
        arguments: argumentTexts.get(block) || JSON.stringify(block.input ?? {}),
      })),
    ...endingOf(stop),
    usage: usageOf(counts),
    served_model: model,
    served_by: null,
    native: content,
  };
}

function endingOf({
  stop_reason: reason,
  stop_details: details,
}: Anthropic.RawMessageDeltaEvent.Delta): Pick<Reply, 'ending' | 'ending_detail'> {
  switch (reason) {
    case 'end_turn':
    case 'tool_use':
    case 'stop_sequence':
      return { ending: 'complete' };
    case 'refusal': {
      const detail = [details?.category, details?.explanation].filter(Boolean).join(': ');
      return { ending: 'refusal', ...(detail && { ending_detail: detail }) };
    }
    case 'model_context_window_exceeded':
      return { ending: 'context_overflow', ending_detail: reason };
    case 'schema_enforcement_failed':
      return { ending: 'malformed_call', ending_detail: reason };
    default:
      // Any other reason, known or new, means that the reply is incomplete.
      return { ending: 'cut_off' };
  }
}

function usageOf(counts: Partial<Anthropic.Usage>): Usage | null {
  if (counts.input_tokens === undefined || counts.output_tokens === undefined) return null;
  const read = counts.cache_read_input_tokens ?? 0;
  const written = counts.cache_creation_input_tokens ?? 0;
  return {
    input: counts.input_tokens + read + written,
    output: counts.output_tokens,
    cache_read: read,
    cache_write: written,
    reasoning: counts.output_tokens_details?.thinking_tokens ?? 0,
  };
}
