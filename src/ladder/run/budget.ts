import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Budget, CallFailure, CallOutcome, Hold, Model } from '../../core/protocol/model.js';
import { RETRY_POLICY } from '../../core/protocol/retry.js';
import type { Ledger } from '../../receipts/folder/ledger.js';
import type { UnknownBills } from '../../receipts/formats/frozen.js';
import { type HoldLine, ledgerStamp, type SettlementLine } from '../../receipts/formats/ledger.js';
import { involvesMoney } from '../../receipts/formats/ledger-totals.js';
import type { Money } from './events.js';
import { Throttle } from './throttle.js';

export type CallPurpose = Pick<HoldLine, 'purpose' | 'episode' | 'try'>;
export type PricedModel = Pick<Model, 'id' | 'price' | 'scripted'>;

/**
 * One model's calls for one purpose, made one after another. `reserve` also waits out the backoff after a failure and
 * the provider's Retry-After, so it can take up to an hour.
 */
export interface Account extends Budget {
  /** Why a call was refused, if one was. */
  readonly refusal: string | undefined;
  /** Stops other calls from waiting for one that will never be settled. Its hold counts as spent. */
  close(): void;
}

export interface BudgetOptions {
  capUsd: number | null;
  unknownBills: UnknownBills;
  /** The provider of each model. Models of one provider share its Retry-After. */
  providers: ReadonlyMap<string, string>;
  log(text: string): void;
  onSpending?(money: Money): void;
}

export const FROZEN = 'The model is frozen, because calls to it failed with unknown bills. Reconcile them to resume.';
const CAPPED = "The run's cost cap cannot cover the model's next call. Raise it to resume.";
/** Shorter waits are routine, and show only in the progress of the episode that waits. */
const SHORTEST_LOGGED_WAIT_SECONDS = 10;

/** Decides whether and when each model call is made. A call's worst case is held, and on disk, before it is sent. */
export class RunBudget {
  private readonly inFlight = new Set<number>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly throttles = new Map<string, Throttle>();
  /** By model, why it gets no more calls at this start. */
  private readonly stopped = new Map<string, string>();
  /**
   * By model and episode, the unknown bills since the model's last reply. They are counted for each episode, because
   * one short outage breaks every call in flight.
   */
  private readonly streaks = new Map<string, Map<string | null, number>>();

  constructor(
    private readonly ledger: Pick<Ledger, 'totals' | 'append'>,
    private readonly options: BudgetOptions,
  ) {}

  /** Why the model may begin no further episode, if there is a reason. */
  stopReason(model: string): string | undefined {
    return this.stopped.get(model) ?? (this.ledger.totals.isFrozen(model) ? FROZEN : undefined);
  }

  /** Says what has been spent, without the calls in flight. It says nothing while the run is free and has no cap. */
  reportSpending(): void {
    const { capUsd, onSpending } = this.options;
    const spending = this.ledger.totals.spendingWithout(({ call }) => this.inFlight.has(call));
    if (capUsd === null && !involvesMoney(spending)) return;
    const hasUnpriced = spending.models.some(({ spent_usd }) => spent_usd === null);
    onSpending?.({ spentUsd: spending.spent_usd, heldUsd: spending.held_usd, capUsd, hasUnpriced });
  }

  account(priced: PricedModel, use: CallPurpose, signal: AbortSignal, onWait?: (text: string) => void): Account {
    const { id: model, price, scripted } = priced;
    let call = 0;
    // A freeze lets a conversation that is going well reach its end, since what it has cost so far would be lost.
    let wasAnswered = false;
    let mayRetry = true;
    let backoff = { failures: 0, until: 0 };

    const settle = async (outcome: CallOutcome, holdUsd: number | null): Promise<void> => {
      const line = settlementOf(call, outcome, holdUsd === 0);
      wasAnswered = outcome.kind === 'reply';
      if (outcome.kind === 'reply') {
        backoff = { failures: 0, until: 0 };
        this.streaks.delete(model);
        this.throttleOf(model).replied();
      } else {
        const { failure } = outcome;
        this.noteFailure(model, failure);
        account.refusal = this.stopped.get(model);
        if (failure.retry_after_seconds === null)
          backoff.until = Date.now() + RETRY_POLICY.first_wait_seconds * 1000 * 2 ** backoff.failures++;
        if (failure.kind === 'transient' && holdUsd !== null && line.cost_usd === null) {
          mayRetry = this.options.unknownBills === 'retry';
          line.freezes = this.countUnknownBill(model, use);
        }
      }
      const written = this.ledger.append(line);
      account.close();
      this.reportSpending();
      await written;
    };

    const account = {
      refusal: undefined as string | undefined,
      reserve: async (usd: number | null): Promise<Hold | null> => {
        if (scripted) return { settle: async () => {} };
        for (;;) {
          signal.throwIfAborted();
          account.refusal = wasAnswered ? this.stopped.get(model) : this.stopReason(model);
          if (!mayRetry) account.refusal ??= FROZEN;
          if (!this.fits(usd, this.inFlight)) account.refusal ??= CAPPED;
          if (account.refusal) return null;

          const waitMs = Math.max(backoff.until, this.throttleOf(model).resumeAt) - Date.now();
          if (waitMs > 0) {
            onWait?.(`waiting ${Math.ceil(waitMs / 1000)} s for ${this.providerOf(model)}`);
            await sleep(waitMs, undefined, { signal });
            onWait?.('waiting for the model');
          } else if (this.fits(usd)) break;
          // Calls in flight usually cost far less than their holds, so this call may fit once they have settled.
          else await once(this.events, 'settled', { signal }).catch(() => {});
        }
        call = this.ledger.totals.lastCall + 1;
        this.inFlight.add(call);
        await this.ledger.append({ ...ledgerStamp(), kind: 'hold', call, model, ...use, price, hold_usd: usd });
        return { settle: (outcome) => settle(outcome, usd) };
      },
      close: (): void => {
        this.inFlight.delete(call);
        this.events.emit('settled');
      },
    };
    return account;
  }

  /** Pauses the provider or stops the model, where the failure calls for it. */
  private noteFailure(model: string, { kind, message, retry_after_seconds: seconds }: CallFailure): void {
    if (kind === 'out_of_credit') this.stop(model, `The account has no credit or is at its spending limit: ${message}`);
    if (kind !== 'transient' || !seconds) return;
    const asked = `${this.providerOf(model)} asks to wait ${Math.ceil(seconds)} s`;
    if (!this.throttleOf(model).pause(seconds))
      this.stop(model, `${asked}, which would make over an hour of waiting without a reply: ${message}`);
    else if (seconds >= SHORTEST_LOGGED_WAIT_SECONDS) this.options.log(`${asked}. Its calls are paused until then.`);
  }

  private stop(model: string, reason: string): void {
    if (this.stopped.has(model)) return;
    this.stopped.set(model, reason);
    this.options.log(`${model} gets no more calls at this start. ${reason}`);
  }

  /** True if this unknown bill freezes the model. */
  private countUnknownBill(model: string, { purpose, episode }: CallPurpose): boolean {
    if (this.options.unknownBills === 'freeze') return purpose === 'episode';
    if (purpose === 'check') return false;
    const streaks = this.streaks.get(model) ?? new Map<string | null, number>();
    const length = (streaks.get(episode) ?? 0) + 1;
    this.streaks.set(model, streaks.set(episode, length));
    return length >= RETRY_POLICY.unknown_bills;
  }

  private providerOf(model: string): string {
    return this.options.providers.get(model) ?? model;
  }

  private throttleOf(model: string): Throttle {
    const provider = this.providerOf(model);
    const throttle = this.throttles.get(provider) ?? new Throttle();
    this.throttles.set(provider, throttle);
    return throttle;
  }

  /** Whether the cap covers a further hold, if the holds of the calls in `ignoring` are left out. */
  private fits(usd: number | null, ignoring?: ReadonlySet<number>): boolean {
    const { capUsd } = this.options;
    if (capUsd === null || usd === 0) return true;
    return usd !== null && this.ledger.totals.committedUsd(ignoring) + usd <= capUsd;
  }
}

function settlementOf(call: number, outcome: CallOutcome, isFree: boolean): SettlementLine {
  const line = { ...ledgerStamp(), kind: 'settlement', call } as const;
  if (outcome.kind === 'reply') {
    const { usage: tokens, served_model, served_by } = outcome.reply;
    return { ...line, tokens, served_model, served_by, failure: null, cost_usd: isFree ? 0 : outcome.costUsd };
  }
  const { kind, status, message, billed } = outcome.failure;
  const cost_usd = isFree || billed === 'no' ? 0 : null;
  return { ...line, tokens: null, served_model: null, served_by: null, failure: { kind, status, message }, cost_usd };
}
