import type { Reply } from '../../../core/protocol/messages.js';
import type { CallFailure } from '../../../core/protocol/model.js';
import { awakeMs } from '../../../core/util/awake-time.js';
import { emptyReply } from '../../empty-reply.js';
import type { WireSpec } from '../spec.js';
import { Exchange, type ExchangeOptions } from './exchange.js';
import { answerFailure, connectionFailure, endingReportedAsError, reportedFailure } from './failures.js';
import type { Wire } from './wire.js';

/** `isFree` marks a reply that stands for an error which the provider does not bill. */
export type SendResult = { reply: Reply; isFree?: boolean } | { failure: CallFailure };

export interface SendOptions extends Pick<ExchangeOptions, 'headers' | 'stallSeconds' | 'deadlineSeconds'> {
  spec: WireSpec;
  wire: Wire;
}

const MIB = 2 ** 20;
/** A token has about 4 bytes, and a reply can hold its reasoning several times: as text, as replayed, and encrypted. */
const REPLY_BYTES_PER_TOKEN = 32;
/** Most servers send each token as an event of a few hundred bytes. */
const STREAM_BYTES_PER_TOKEN = 1024;

/** Sends one request. Secrets are still in what it returns. */
export async function send(
  body: Record<string, unknown>,
  options: SendOptions,
  signal: AbortSignal,
): Promise<SendResult> {
  const { spec, wire, stallSeconds, deadlineSeconds } = options;
  const maxEventBytes = MIB + REPLY_BYTES_PER_TOKEN * spec.max_output_tokens;
  const maxStreamBytes = 8 * MIB + STREAM_BYTES_PER_TOKEN * spec.max_output_tokens;
  const exchange = new Exchange({ ...options, baseUrl: spec.base_url, maxEventBytes, maxStreamBytes }, signal);
  const overLimit = {
    stall: `sent nothing for ${stallSeconds} seconds.`,
    deadline: `did not finish its reply within ${deadlineSeconds} seconds.`,
    size: `sent a reply that is too large for ${spec.max_output_tokens} output tokens.`,
  };
  const failed = (text: string): SendResult => ({ failure: connectionFailure(`${spec.base_url} ${text}`) });
  try {
    const reply = await wire.send(body, exchange);
    // The SDKs end an aborted stream without an error.
    exchange.signal.throwIfAborted();
    if (reply === null) throw new Error('The stream ended before the reply did.');
    return Buffer.byteLength(JSON.stringify(reply)) > maxEventBytes ? failed(overLimit.size) : { reply };
  } catch (error) {
    signal.throwIfAborted();
    const { exceeded, lastOutputMs } = exchange;
    const quietSeconds = (awakeMs() - (lastOutputMs ?? -Infinity)) / 1000;
    // A model that is still writing has used up its time. A retry would be a free second attempt.
    if (exceeded === 'deadline' && quietSeconds < Math.min(60, deadlineSeconds / 2))
      return { reply: { ...emptyReply(), ending: 'cut_off', ending_detail: `The model ${overLimit.deadline}` } };
    if (exceeded) return failed(overLimit[exceeded]);

    const failure = failureOf(error, exchange, spec, 'tools' in body);
    const ending = endingReportedAsError(failure);
    if (ending === undefined) return { failure };
    // The model did write a call that could not be parsed, so its tokens may be billed whatever the status is.
    const isFree = ending === 'refusal' && failure.billed === 'no';
    return { reply: { ...emptyReply(), ending, ending_detail: failure.message }, isFree };
  } finally {
    exchange.close();
  }
}

function failureOf(error: unknown, exchange: Exchange, spec: WireSpec, hasTools: boolean): CallFailure {
  if (exchange.plainAnswer) return answerFailure(exchange.plainAnswer, hasTools);
  // Our StreamError and the SDKs' APIError both keep the server's error in `error`.
  if (error instanceof Error && 'error' in error && error.error)
    return reportedFailure(error.error, hasTools, exchange.lastOutputMs !== null);
  return connectionFailure(`${spec.base_url}: ${causes(error).join(': ')}`);
}

function causes(error: unknown): string[] {
  if (!(error instanceof Error)) return error === undefined ? [] : [String(error)];
  const code = 'code' in error && typeof error.code === 'string' ? ` (${error.code})` : '';
  return [error.message.replace(/\.$/, '') + code, ...causes(error.cause)];
}
