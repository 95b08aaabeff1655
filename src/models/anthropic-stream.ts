import type Anthropic from '@anthropic-ai/sdk';
import type { Reply, Usage } from '../protocol/messages.js';

/** The SDK's own accumulator repairs broken JSON, and we need arguments as the model wrote them. */
export async function readMessageStream(events: AsyncIterable<Anthropic.RawMessageStreamEvent>): Promise<Reply | null> {
  const blocks: Anthropic.ContentBlock[] = [];
  const argumentTexts = new Map<Anthropic.ContentBlock, string>();
  let counts: Partial<Anthropic.Usage> = {};
  let model: string | null = null;
  let stopReason: Anthropic.StopReason | null = null;

  for await (const event of events) {
    if (event.type === 'message_start') {
      model = event.message.model ?? null;
      counts = { ...event.message.usage };
    } else if (event.type === 'content_block_start') {
      blocks[event.index] = event.content_block;
    } else if (event.type === 'content_block_delta') {
      const { delta } = event;
      const block = blocks[event.index];
      if (block?.type === 'text' && delta.type === 'text_delta') block.text += delta.text;
      if (block?.type === 'thinking' && delta.type === 'thinking_delta') block.thinking += delta.thinking;
      if (block?.type === 'thinking' && delta.type === 'signature_delta') block.signature = delta.signature;
      if (block && delta.type === 'input_json_delta') {
        argumentTexts.set(block, (argumentTexts.get(block) ?? '') + delta.partial_json);
      }
    } else if (event.type === 'message_delta') {
      stopReason = event.delta.stop_reason ?? stopReason;
      // These are running totals, and null where they have not changed.
      Object.assign(
        counts,
        Object.fromEntries(Object.entries(event.usage ?? {}).filter(([, count]) => count !== null)),
      );
    }
  }
  if (stopReason === null) return null;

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
    ending: endingOf(stopReason),
    usage: usageOf(counts),
    served_model: model,
    served_by: null,
    native: content,
  };
}

function endingOf(reason: Anthropic.StopReason): Reply['ending'] {
  if (reason === 'refusal') return 'refusal';
  // Any other reason, known or new, means that the reply is not whole.
  return ['end_turn', 'tool_use', 'stop_sequence'].includes(reason) ? 'complete' : 'cut_off';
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
