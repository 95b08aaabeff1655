import { mapStrings } from '../basics/json.js';
import type { Reply } from '../protocol/messages.js';
import type { CallFailure, CallOutcome, Model, ModelRequest } from '../protocol/model.js';
import { withSoundIds } from './call-ids.js';
import { Exchange } from './exchange.js';
import { answerFailure, isPolicyRefusal, linkFailure, reportedFailure } from './failures.js';
import { replayable } from './history.js';
import { spellingsOf, withoutKey } from './keys.js';
import type { Pricing } from './prices.js';
import type { WireSpec } from './spec.js';
import { wellFormed } from './strings.js';
import type { Wire } from './wire.js';

interface Parts {
  spec: WireSpec;
  key: string | null;
  wire: Wire;
  pricing: Pricing | null;
  stallSeconds: number;
}

const longestMessage = 2000;
// A shorter key is a placeholder such as EMPTY, and taking it out would rewrite the model's commands.
const shortestSecret = 8;
// Covers the chat template and the provider's own preamble about tools.
const hiddenPromptTokens = 2048;

/** All that the wire APIs share: one call, whose every outcome is a sound reply or a classified failure. */
export function wireModel({ spec, key, wire, pricing, stallSeconds }: Parts): Model {
  const secret = key !== null && key.length >= shortestSecret ? key : null;
  // How a key, and the start of a lone surrogate, stand in JSON.
  const unsendable = [...spellingsOf(secret).map((each) => JSON.stringify(each).slice(1, -1)), '\\ud'];

  /** The history is sent whole at every turn and seldom needs mending, which one search of its JSON shows. */
  function bodyOf(request: ModelRequest): { body: Record<string, unknown>; json: string } {
    const plain = { ...wire.settings, ...wire.conversation({ ...request, messages: replayable(request.messages) }) };
    const json = JSON.stringify(plain);
    if (!unsendable.some((text) => json.includes(text))) return { body: plain, json };
    const body = mapStrings(plain, (text) => wellFormed(withoutKey(text, secret)));
    return { body, json: JSON.stringify(body) };
  }

  function replied(raw: Reply, request: ModelRequest): CallOutcome {
    const reply = mapStrings(raw, (text) => withoutKey(text, secret));
    reply.tool_calls = withSoundIds(reply.tool_calls, request.messages, spec);
    // vLLM can call a reply finished that ran into the cap.
    if (reply.ending === 'complete' && (reply.usage?.output ?? 0) >= spec.max_output_tokens) reply.ending = 'cut_off';
    if (!wasCounted(reply)) reply.usage = null;
    return { kind: 'reply', reply, costUsd: pricing?.costUsd(reply.usage) ?? null };
  }

  function failed(failure: CallFailure): CallOutcome {
    const message = wellFormed(
      withoutKey(failure.message, key)
        .replace(/\p{Cc}+/gu, ' ')
        .slice(0, longestMessage),
    );
    if (!isPolicyRefusal(failure)) return { kind: 'failure', failure: { ...failure, message } };
    const blank = { reasoning: '', tool_calls: [], usage: null, served_model: null, served_by: null, native: null };
    const costUsd = pricing !== null && failure.billed === 'no' ? 0 : null;
    return { kind: 'reply', reply: { ...blank, text: message, ending: 'refusal' }, costUsd };
  }

  function explain(error: unknown, exchange: Exchange, hasTools: boolean): CallFailure {
    if (exchange.plainAnswer) return answerFailure(exchange.plainAnswer, hasTools);
    if (exchange.stalled) return linkFailure(`${spec.base_url} sent nothing for ${stallSeconds} seconds.`);
    // Our StreamError and the SDKs' APIError both keep the server's words in `error`.
    if (error instanceof Error && 'error' in error && error.error) return reportedFailure(error.error, hasTools);
    return linkFailure(`${spec.base_url}: ${causes(error).join(': ')}`);
  }

  return {
    id: spec.id,
    scripted: false,
    settings: { api: spec.api, base_url: spec.base_url, ...wire.settings },
    price: pricing?.price ?? null,
    keyEnv: spec.key_env,
    worstCaseUsd: (request) =>
      pricing?.worstCaseUsd(mostInputTokens(bodyOf(request).json, request), spec.max_output_tokens) ?? null,
    async call(request, signal): Promise<CallOutcome> {
      signal.throwIfAborted();
      const { body } = bodyOf(request);
      const exchange = new Exchange(key, stallSeconds, signal);
      try {
        const reply = await wire.send(body, exchange);
        if (reply === null) throw new Error('The stream ended before the reply did.');
        return replied(reply, request);
      } catch (error) {
        signal.throwIfAborted();
        return failed(explain(error, exchange, request.tools.length > 0));
      } finally {
        exchange.close();
      }
    },
  };
}

/** Zeros for words that are there come from a server that does not count. Taken as a bill, they would defeat the cap. */
function wasCounted({ usage, text, tool_calls, ending }: Reply): boolean {
  // A refusal can be the provider's own words.
  const hasWritten = ending !== 'refusal' && (text !== '' || tool_calls.length > 0);
  return usage !== null && usage.input > 0 && (usage.output > 0 || !hasWritten);
}

/** No token is shorter than a byte. Hidden reasoning returns at its full size, however small its sealed form is. */
function mostInputTokens(text: string, { messages }: ModelRequest): number {
  const bytes = Math.max(Buffer.byteLength(text), Buffer.byteLength(text.normalize('NFKC')));
  const earlierOutput = messages.map((message) => (message.role === 'assistant' && message.reply.usage?.output) || 0);
  return earlierOutput.reduce((sum, tokens) => sum + tokens, bytes + hiddenPromptTokens);
}

function causes(error: unknown): string[] {
  if (!(error instanceof Error)) return error === undefined ? [] : [String(error)];
  const code = 'code' in error && typeof error.code === 'string' ? ` (${error.code})` : '';
  return [error.message.replace(/\.$/, '') + code, ...causes(error.cause)];
}
