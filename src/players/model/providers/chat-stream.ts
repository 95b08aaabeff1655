import type OpenAI from 'openai';
import type { Reply, Usage } from '../../../core/protocol/messages.js';
import { type ChatDelta, type ChatMessage, type ContentPart, joinDeltas } from './chat-message.js';
import type { Exchange } from './exchange.js';
import { parseObject } from './json-object.js';
import { StreamError } from './wire.js';

/** OpenRouter names the provider that it chose. */
type Chunk = OpenAI.ChatCompletionChunk & { provider?: string };

/** LiteLLM reports Claude's cache writes under Anthropic's name. */
type ChatUsage = OpenAI.CompletionUsage & { cache_creation_input_tokens?: number };

/** The server gave up on the reply. `abort` is vLLM's word for that, and the last is DeepSeek's. */
const ABORTED = ['error', 'abort', 'insufficient_system_resource'];

export async function readChatStream(
  chunks: AsyncIterable<Chunk>,
  exchange: Exchange,
  request: { toOllama: boolean; hasTools: boolean },
): Promise<Reply | null> {
  const deltas: ChatDelta[] = [];
  let finishReason: string | null = null;
  let usage: Usage | null = null;
  let model: string | null = null;
  let provider: string | null = null;
  let isOllama = request.toOllama;
  for await (const chunk of chunks) {
    const choice = chunk.choices?.[0];
    finishReason = choice?.finish_reason || finishReason;
    if (ABORTED.includes(finishReason ?? '') || String(chunk.object) === 'error')
      throw new StreamError(choice ?? chunk);
    if (choice?.delta) deltas.push(choice.delta as ChatDelta);
    // llama.cpp reports its progress through a long prompt.
    if (hasOutput(choice?.delta) || 'prompt_progress' in chunk) exchange.noteOutput();
    if (chunk.usage) usage = usageOf(chunk.usage) ?? usage;
    model = chunk.model || model;
    provider = chunk.provider || provider;
    isOllama ||= chunk.system_fingerprint === 'fp_ollama';
  }

  const message = joinDeltas(deltas);
  const parts: ContentPart[] = Array.isArray(message.content)
    ? message.content
    : [{ type: 'text', text: message.content }];
  const content = {
    text: parts.map((part) => (part.type === 'text' ? part.text : '')).join(''),
    reasoning: reasoningOf(message, parts),
    // The calls that are present count, whatever the finish reason says.
    tool_calls: message.tool_calls.map((call) => ({ id: call.id, ...call.function })),
    usage,
    served_model: model,
    served_by: provider,
    native: message,
  };
  if (deltas.some((delta) => delta.refusal)) finishReason &&= 'refusal';
  if (finishReason !== null) return { ...content, ...endingOf(finishReason) };

  // A gateway can also send [DONE] after a broken stream, so there must be another sign that the reply is whole.
  const { tool_calls: calls, text } = content;
  const hasWholeCalls = calls.length > 0 && calls.every((call) => parseObject(call.arguments) !== null);
  if (exchange.sawDone && (usage !== null || hasWholeCalls)) return { ...content, ending: 'complete' };
  // Once its stream has begun, Ollama drops the error about a call that it cannot parse, and just ends the stream.
  if (isOllama && deltas.length > 0 && (request.hasTools || text === ''))
    return { ...content, ending: 'malformed_call', ending_detail: 'Ollama ended the stream without a finish reason.' };
  return null;
}

function endingOf(reason: string): Pick<Reply, 'ending' | 'ending_detail'> {
  if (reason === 'refusal') return { ending: 'refusal' };
  if (reason === 'content_filter') return { ending: 'refusal', ending_detail: reason };
  if (/malformed_function_call/i.test(reason)) return { ending: 'malformed_call', ending_detail: reason };
  if (['model_length', 'model_context_window_exceeded'].includes(reason))
    return { ending: 'context_overflow', ending_detail: reason };
  return { ending: reason === 'length' ? 'cut_off' : 'complete' };
}

/** False for the empty deltas that keep a connection open. */
function hasOutput(delta: object | undefined): boolean {
  return Object.entries(delta ?? {}).some(([name, value]) => name !== 'role' && value?.length > 0);
}

function reasoningOf(message: ChatMessage, parts: ContentPart[]): string {
  const thoughts = parts.flatMap((part) => (part.type === 'thinking' ? part.thinking.map(({ text }) => text) : []));
  const details = (message.reasoning_details ?? []).map((detail) => detail.text ?? detail.summary ?? '');
  const blocks = (message.thinking_blocks ?? []).map((block) => block.thinking ?? '');
  return message.reasoning_content || message.reasoning || [...thoughts, ...details, ...blocks].join('');
}

function usageOf(usage: ChatUsage): Usage | null {
  // No prompt is empty: a zero here comes from a server that does not count.
  if (!usage.prompt_tokens) return null;
  return {
    input: usage.prompt_tokens,
    // Some servers count reasoning only in the total.
    output: Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - usage.prompt_tokens),
    cache_read: usage.prompt_tokens_details?.cached_tokens ?? 0,
    cache_write: usage.prompt_tokens_details?.cache_write_tokens ?? usage.cache_creation_input_tokens ?? 0,
    reasoning: usage.completion_tokens_details?.reasoning_tokens ?? 0,
  };
}
