import type OpenAI from 'openai';
import type { Reply, Usage } from '../protocol/messages.js';
import { type ChatDelta, type ChatMessage, type ContentPart, joinDeltas } from './chat-message.js';
import { StreamError } from './wire.js';

/** OpenRouter names the provider that it chose. */
type Chunk = OpenAI.ChatCompletionChunk & { provider?: string };

/** The server gave up on the reply. `abort` is vLLM's word for that, and the last is DeepSeek's. */
const brokenOff = ['error', 'abort', 'insufficient_system_resource'];

export async function readChatStream(chunks: AsyncIterable<Chunk>): Promise<Reply | null> {
  const deltas: ChatDelta[] = [];
  let finishReason: string | null = null;
  let usage: Usage | null = null;
  let model: string | null = null;
  let provider: string | null = null;
  for await (const chunk of chunks) {
    const choice = chunk.choices?.[0];
    finishReason = choice?.finish_reason || finishReason;
    if (brokenOff.includes(finishReason ?? '') || String(chunk.object) === 'error')
      throw new StreamError(choice ?? chunk);
    if (choice?.delta) deltas.push(choice.delta as ChatDelta);
    if (chunk.usage) usage = usageOf(chunk.usage) ?? usage;
    model = chunk.model || model;
    provider = chunk.provider || provider;
  }
  if (finishReason === null) return null;

  const message = joinDeltas(deltas);
  const parts: ContentPart[] = Array.isArray(message.content)
    ? message.content
    : [{ type: 'text', text: message.content }];
  const isRefusal = finishReason === 'content_filter' || deltas.some((delta) => delta.refusal);
  const isCutOff = ['length', 'model_length'].includes(finishReason);
  return {
    text: parts.map((part) => (part.type === 'text' ? part.text : '')).join(''),
    reasoning: reasoningOf(message, parts),
    // The calls that are present count, whatever the finish reason says.
    tool_calls: message.tool_calls.map((call) => ({ id: call.id, ...call.function })),
    ending: isRefusal ? 'refusal' : isCutOff ? 'cut_off' : 'complete',
    usage,
    served_model: model,
    served_by: provider,
    native: message,
  };
}

function reasoningOf(message: ChatMessage, parts: ContentPart[]): string {
  const thoughts = parts.flatMap((part) => (part.type === 'thinking' ? part.thinking.map(({ text }) => text) : []));
  const details = (message.reasoning_details ?? []).map((detail) => detail.text ?? detail.summary ?? '');
  return message.reasoning_content || message.reasoning || [...thoughts, ...details].join('');
}

function usageOf(usage: OpenAI.CompletionUsage): Usage | null {
  // No prompt is empty: a zero here comes from a server that does not count.
  if (!usage.prompt_tokens) return null;
  return {
    input: usage.prompt_tokens,
    // Some servers count reasoning only in the total.
    output: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - usage.prompt_tokens),
    cache_read: usage.prompt_tokens_details?.cached_tokens ?? 0,
    cache_write: usage.prompt_tokens_details?.cache_write_tokens ?? 0,
    reasoning: usage.completion_tokens_details?.reasoning_tokens ?? 0,
  };
}
