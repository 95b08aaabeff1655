import type { Action, ReadAction } from '../../core/protocol/actions.js';
import type { Reply, ToolCall, ToolDefinition } from '../../core/protocol/messages.js';
import { readAction } from '../../harness-tools/action.js';
import { resultOf } from '../../players/step-result.js';
import type { PlayerKind } from '../../receipts/formats/player-kind.js';
import type { Turn } from '../../receipts/formats/transcript.js';

type Fields = Record<string, unknown>;

interface AtifCall {
  function_name: string;
  arguments: Fields;
  extra?: Fields;
}

interface AtifResult {
  source_call_id?: string;
  content?: string;
  extra?: Fields;
}

export interface AtifStep {
  source: 'system' | 'user' | 'agent';
  message: string;
  timestamp?: string;
  model_name?: string;
  reasoning_content?: string;
  tool_calls?: (AtifCall & { tool_call_id: string })[];
  observation?: { results: AtifResult[] };
  metrics?: Fields;
  llm_call_count?: number;
  extra?: Fields;
}

/** Null for a turn with no reply, failure or action. */
export function stepOf(
  turn: Turn,
  number: number,
  player: PlayerKind,
  tools: readonly ToolDefinition[],
): AtifStep | null {
  const { reply, failures, problem } = turn;
  const timestamp = new Date(turn.started_ms).toISOString();
  if (reply === null && turn.steps.length === 0) {
    const last = failures.at(-1);
    if (!last) return null;
    const message = `The provider gave no reply (${last.kind}): ${last.message}`;
    return { source: 'system', timestamp, message, extra: { failures } };
  }
  // Servers send empty and repeated ids, and the text scaffold has none.
  const idAt = (place: number): string => `call_${number}_${place + 1}`;
  const asked = reply?.tool_calls ?? [];
  // An agent names its tools as it likes and may run other calls than the model asked for, so its steps are the record.
  const areOurs = player.name !== 'agent' && asked.length > 0;
  const calls = areOurs
    ? asked.map((call, place) => nativeCall(call, turn.steps[place]?.action ?? readAction(call, tools)))
    : turn.steps.map(({ action }) => callOf(action));
  const results = resultsOf(turn, idAt);
  return {
    source: 'agent',
    timestamp,
    message: reply?.text ?? '',
    tool_calls: unlessEmpty(calls.map((call, place) => ({ tool_call_id: idAt(place), ...call }))),
    observation: results.length > 0 ? { results } : undefined,
    ...(player.isMetered && reply && inferenceOf(reply, turn.cost_usd)),
    ...((player.name === 'script' || (player.isMetered && !reply)) && { llm_call_count: 0 }),
    extra: {
      ending: reply?.ending,
      format_problem: problem ?? undefined,
      failures: unlessEmpty(failures),
      model_tool_calls: areOurs ? undefined : unlessEmpty(asked),
    },
  };
}

function callOf({ kind, ...values }: Action): AtifCall {
  return { function_name: kind, arguments: values };
}

/** ATIF wants an object, so unreadable arguments go under `extra`. */
function nativeCall(call: ToolCall, action: ReadAction): AtifCall {
  const extra = { provider_call_id: call.id };
  if (action.kind !== 'invalid') return { ...callOf(action), extra };
  return { function_name: call.name, arguments: {}, extra: { ...extra, raw_arguments: call.arguments } };
}

function resultsOf({ steps, problem, answer }: Turn, idAt: (place: number) => string): AtifResult[] {
  if (problem) {
    const advice = { content: problem.advice, extra: { is_error: true } };
    return answer?.role === 'tool'
      ? answer.results.map((_, place) => ({ source_call_id: idAt(place), ...advice }))
      : [advice];
  }
  return steps.map((step, place) => {
    const { index, outcome, seconds } = step;
    const { text, isError } = resultOf(step);
    const exit = outcome.kind === 'command' ? outcome.exit : undefined;
    return {
      source_call_id: idAt(place),
      // Nothing is said back to a model that has finished.
      content: outcome.kind === 'finished' ? undefined : text,
      extra: { action: index, outcome: outcome.kind, exit, is_error: isError, seconds },
    };
  });
}

function inferenceOf({ usage, reasoning, served_model }: Reply, costUsd: number | null): Partial<AtifStep> {
  const metrics = {
    prompt_tokens: usage?.input,
    completion_tokens: usage?.output,
    cached_tokens: usage?.cache_read,
    cost_usd: costUsd ?? undefined,
    extra: usage ? { cache_write_tokens: usage.cache_write, reasoning_tokens: usage.reasoning } : undefined,
  };
  return {
    llm_call_count: 1,
    model_name: served_model ?? undefined,
    reasoning_content: reasoning || undefined,
    metrics: usage === null && costUsd === null ? undefined : metrics,
  };
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
