import type { Reply } from '../../../core/protocol/messages.js';
import type { CallFailure, CallOutcome, Model, ModelRequest } from '../../../core/protocol/model.js';
import { mapStrings } from '../../../core/util/json.js';
import type { WireSpec } from '../spec.js';
import { withValidIds } from './call-ids.js';
import { unsent } from './failures.js';
import { type ModelCredentials, withoutSecrets } from './keys.js';
import { loweredCap, type OutputCap, renamedCap, withThinkingBelow } from './output-cap.js';
import type { Pricing } from './prices.js';
import { maxInputTokens, requestBody } from './request-body.js';
import { type SendResult, send } from './send.js';
import type { Wire } from './wire.js';

interface WireModelOptions {
  spec: WireSpec;
  credentials: ModelCredentials;
  wire: Wire;
  pricing: Pricing | null;
  stallSeconds: number;
}

const DEFAULT_DEADLINE_SECONDS = 900;
const MAX_MESSAGE_LENGTH = 2000;
/** A shorter key is a placeholder such as EMPTY, and removing it would rewrite the model's commands. */
const MIN_SECRET_LENGTH = 8;
/** A transcript holds most of a conversation twice, and must stay below the 64 MiB that a bundle allows for a file. */
const MAX_CONVERSATION_MIB = 24;

/** What the wire APIs share: a call whose outcome is always a valid reply or a classified failure. */
export function wireModel({ spec, credentials, wire, pricing, stallSeconds }: WireModelOptions): Model {
  const secrets = credentials.secrets.filter(({ length }) => length >= MIN_SECRET_LENGTH);

  // A header's value can be as short as "1", and removing that would garble every message.
  const secretsInErrors = credentials.secrets.filter(({ length }) => length >= 4);

  function cleanMessage(text: string): string {
    const oneLine = withoutSecrets(text, secretsInErrors).replace(/\p{Cc}+/gu, ' ');
    return oneLine.slice(0, MAX_MESSAGE_LENGTH).toWellFormed();
  }

  function capOf({ forwarded }: ModelRequest): number {
    return Math.min(forwarded?.maxOutputTokens ?? Number.POSITIVE_INFINITY, spec.max_output_tokens);
  }

  function outcomeOf(sent: SendResult, request: ModelRequest, cap: OutputCap): CallOutcome {
    if ('failure' in sent)
      return { kind: 'failure', failure: { ...sent.failure, message: cleanMessage(sent.failure.message) } };
    const reply = mapStrings(sent.reply, (text) => withoutSecrets(text, secrets));
    reply.tool_calls = withValidIds(reply.tool_calls, request.messages, spec);
    if (reply.ending_detail) reply.ending_detail = cleanMessage(reply.ending_detail);
    if (cap.tokens < capOf(request)) reply.lowered_output_cap = cap.tokens;
    // vLLM can report a reply as finished although it ran into the cap.
    if (reply.ending === 'complete' && (reply.usage?.output ?? 0) >= cap.tokens) reply.ending = 'cut_off';
    if (!hasRealUsage(reply)) reply.usage = null;
    return { kind: 'reply', reply, costUsd: pricing && (sent.isFree ? 0 : pricing.costUsd(reply.usage)) };
  }

  /** The cap to try after a refusal. Its field is renamed only once. */
  function nextCap(failure: CallFailure, cap: OutputCap): OutputCap | undefined {
    return (cap.field === wire.capField && renamedCap(failure, cap)) || loweredCap(failure, cap);
  }

  async function call(request: ModelRequest, signal: AbortSignal): Promise<CallOutcome> {
    signal.throwIfAborted();
    if (Buffer.byteLength(JSON.stringify(request.messages)) > MAX_CONVERSATION_MIB * 2 ** 20)
      return unsent(
        'rejected',
        `The conversation has grown past ${MAX_CONVERSATION_MIB} MiB, which is too large to store.`,
      );
    const { [wire.capField]: _cap, ...body } = requestBody(wire, request, secrets);
    const { deadlineSeconds = DEFAULT_DEADLINE_SECONDS } = request;
    const headers = { ...request.forwarded?.headers, ...credentials.headers };
    const options = { spec, wire, headers, stallSeconds, deadlineSeconds };
    // A request that is refused for its cap costs nothing. The loop ends because the cap only falls.
    for (let cap = { field: wire.capField, tokens: capOf(request) }; ; ) {
      const fitted = request.forwarded ? withThinkingBelow(cap, body) : body;
      const sent = await send({ ...fitted, [cap.field]: cap.tokens }, options, signal);
      const next = 'failure' in sent ? nextCap(sent.failure, cap) : undefined;
      if (!next) return outcomeOf(sent, request, cap);
      cap = next;
    }
  }

  return {
    id: spec.id,
    scripted: false,
    settings: { api: spec.api, base_url: spec.base_url, ...wire.settings },
    price: pricing?.price ?? null,
    keyEnv: spec.key_env,
    worstCaseUsd: (request) =>
      pricing?.worstCaseUsd(maxInputTokens(requestBody(wire, request, secrets), request), capOf(request)) ?? null,
    call,
  };
}

/** A server that does not count reports zero tokens. Taken as the bill, that would defeat the cost cap. */
function hasRealUsage({ usage, text, tool_calls, ending }: Reply): boolean {
  // The text of a refusal can come from the provider and not from the model.
  const hasWritten = ending !== 'refusal' && (text !== '' || tool_calls.length > 0);
  return usage !== null && usage.input > 0 && (usage.output > 0 || !hasWritten);
}
