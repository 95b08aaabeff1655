import { setTimeout as sleep } from 'node:timers/promises';
import type { Budget, CallFailure, Model, ModelRequest } from '../protocol/model.js';
import type { Turn } from '../records/transcript.js';

export const RETRY_POLICY = { calls: 6, first_wait_seconds: 2, longest_wait_seconds: 120 } as const;

/**
 * Fills in a turn's reply, retrying while the provider's failure is a passing one. Only the call that brought the
 * reply is timed, so waiting on a provider stops the episode's clock.
 */
export async function ask(
  model: Model,
  request: ModelRequest,
  turn: Turn,
  budget: Budget,
  signal: AbortSignal,
): Promise<CallFailure | 'out_of_budget' | undefined> {
  for (let calls = 1; ; calls += 1) {
    const hold = await budget.reserve(model.worstCaseUsd(request));
    if (hold === null) return 'out_of_budget';
    const started = performance.now();
    const outcome = await model.call(request, signal);
    const seconds = (performance.now() - started) / 1000;
    await hold.settle(outcome);
    if (outcome.kind === 'reply') {
      Object.assign(turn, { reply: outcome.reply, cost_usd: outcome.costUsd, reply_seconds: seconds });
      return undefined;
    }
    const { failure } = outcome;
    turn.failures.push(failure);
    const wait = failure.retry_after_seconds ?? RETRY_POLICY.first_wait_seconds * 2 ** (calls - 1);
    if (failure.kind !== 'transient' || calls === RETRY_POLICY.calls || wait > RETRY_POLICY.longest_wait_seconds)
      return failure;
    await sleep(wait * 1000, undefined, { signal });
  }
}
