import type { Reply } from '../../../core/protocol/messages.js';
import type { CallFailure, CallOutcome } from '../../../core/protocol/model.js';
import type { PlainAnswer } from './exchange.js';
import { parseObject } from './json-object.js';

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

// Servers share no error codes, so errors are classified by their wording.
const NO_TOOLS = anyOf(
  /does not support (tools|function calling)|enable-auto-tool-choice|tool-call-parser|--jinja|support tool use/,
  /(tools?|tool use|(tool|function) calling) (is|are) not supported/,
);
const OVERFLOW = anyOf(
  /context[ _](length|window|size|limit)|(prompt|input) is too long|maximum (model|prompt) length|max_model_len/,
  /exceeds the maximum number of tokens|request_too_large|max_(completion_)?tokens' is too large/,
  /`inputs` tokens \+ `max_new_tokens`/,
);
const NO_CREDIT = anyOf(
  /insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|billing_hard_limit_reached/,
  /billing_error|credit balance is too low|reached your (specified )?(workspace )?API usage limits/,
  // OpenRouter, LiteLLM, Moonshot, DeepSeek and xAI
  /key limit exceeded|budget_exceeded|exceeded_current_quota_error|insufficient balance|monthly spending limit/,
);
const THROTTLED = /"(rate_limit_exceeded|rate_limit_error|slow_down|server_is_overloaded|overloaded_error)"/;
const WRONG_REQUEST = /invalid_request|invalid_prompt|authentication_error|permission_error|not_found|BadRequest/i;
const POLICY_REFUSAL = anyOf(
  /"code":\s*"(content_filter|(content|misalignment)_policy_violation|(cyber|bio)_policy)"/,
  /flagged as potentially violating|your input was flagged/,
);
const UNPARSABLE_CALL = anyOf(
  // Groq
  /tool_use_failed|output_parse_failed/,
  // Ollama
  /error parsing tool call|tool call parsing failed|XML syntax error on line/,
  // llama.cpp
  /Failed to parse (input at pos|tool call arguments)|model produced output that does not match/,
  // Gemini, Bedrock and Cohere
  /MALFORMED_FUNCTION_CALL|invalid sequence as part of ToolUse|invalid tool generation/,
);
const NEVER_CONNECTED = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|CONNECT_TIMEOUT|Proxy response/;
const CANNOT_CONNECT = /CERT|ERR_SSL|UNABLE_TO_VERIFY|bad port|Invalid URL|Proxy (response \(40\d|Authentication)/;

/** Classifies an answer that was not an event stream. */
export function answerFailure({ status, headers, body }: PlainAnswer, hasTools: boolean): CallFailure {
  const common = { status, retry_after_seconds: waitInHeaders(headers) ?? waitInText(body) };
  if (status >= 300 && status < 400) {
    const message = `HTTP ${status}: the server redirects to ${headers.get('location')}. Redirects are not followed; set base_url to the final address.`;
    return { ...common, kind: 'rejected', message, billed: 'no' };
  }
  const message = `HTTP ${status}: ${body.trim()}`;
  if (status >= 400) {
    // A gateway that gave up does not know whether the model behind it went on.
    const billed = [502, 504, 520, 524].includes(status) ? 'unknown' : 'no';
    return { ...common, kind: kindOf(status, body, hasTools), message, billed };
  }
  const error = parseObject(body)?.error;
  if (error) return { ...reportedFailure(error, hasTools), ...common, message };
  const advice = 'The answer is not an event stream; check api and base_url.';
  return { ...common, kind: 'rejected', message: `${advice} ${message}`, billed: 'unknown' };
}

/** Classifies an error that came after status 200. */
export function reportedFailure(error: unknown, hasTools: boolean, hadOutput = false): CallFailure {
  const message = JSON.stringify(error);
  const code = Number(/"code":"?([45]\d\d)\b/.exec(message)?.[1]);
  const status = THROTTLED.test(message) ? 429 : code || (WRONG_REQUEST.test(message) ? 400 : 500);
  const kind = kindOf(status, message, hasTools);
  const billed = kind === 'out_of_credit' && !hadOutput ? 'no' : 'unknown';
  return { kind, message, status: 200, retry_after_seconds: waitInText(message), billed };
}

/** Classifies a failure of the connection, or of one of our own limits. */
export function connectionFailure(message: string): CallFailure {
  const isPermanent = CANNOT_CONNECT.test(message);
  const billed = isPermanent || NEVER_CONNECTED.test(message) ? 'no' : 'unknown';
  return { kind: isPermanent ? 'rejected' : 'transient', message, status: null, retry_after_seconds: null, billed };
}

/** A call that was given up before any request. */
export function unsent(kind: CallFailure['kind'], message: string): CallOutcome {
  return { kind: 'failure', failure: { kind, message, status: null, retry_after_seconds: null, billed: 'no' } };
}

/** Some servers report as an error what others send as a reply. It must cost the model the same on both. */
export function endingReportedAsError({ message }: CallFailure): Reply['ending'] | undefined {
  // This comes first, because such an error quotes what the model wrote, which may match any other pattern.
  if (UNPARSABLE_CALL.test(message)) return 'malformed_call';
  return POLICY_REFUSAL.test(message) ? 'refusal' : undefined;
}

function kindOf(status: number, text: string, hasTools: boolean): CallFailure['kind'] {
  if (status === 402 || NO_CREDIT.test(text)) return 'out_of_credit';
  if (status === 429) return 'transient';
  if (hasTools && NO_TOOLS.test(text)) return 'unsupported';
  if (OVERFLOW.test(text)) return 'context_overflow';
  return status === 408 || status === 409 || (status >= 500 && status !== 501) ? 'transient' : 'rejected';
}

function waitInHeaders(headers: Headers): number | null {
  const milliseconds = Number.parseFloat(headers.get('retry-after-ms') ?? '');
  const text = headers.get('retry-after') ?? '';
  const seconds = [milliseconds / 1000, Number.parseFloat(text), (Date.parse(text) - Date.now()) / 1000].find(
    Number.isFinite,
  );
  return seconds === undefined ? null : Math.max(0, seconds);
}

const SECONDS_IN: Record<string, number> = { ms: 0.001, milli: 0.001, s: 1, m: 60, h: 3600 };

/** Reads "try again in 1m2.5s", "retry after 20 seconds" and the like. */
function waitInText(text: string): number | null {
  const duration = /(?:try again|retry) (?:in|after) ((?:\d+(?:\.\d+)? ?[a-z]+ ?){1,3})/i.exec(text)?.[1] ?? '';
  const parts = [...duration.toLowerCase().matchAll(/([\d.]+) ?(ms|milli|s|m|h)/g)];
  if (parts.length === 0) return null;
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (SECONDS_IN[unit] ?? 0), 0);
}
