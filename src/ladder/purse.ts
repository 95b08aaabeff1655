import type { Budget, CallOutcome, Hold, Model } from '../protocol/model.js';
import type { Ledger } from '../receipts/ledger.js';
import { type HoldLine, ledgerStamp, type SettlementLine } from '../records/ledger.js';

export type Refusal = 'capped' | 'frozen';
export type Use = Pick<HoldLine, 'purpose' | 'episode' | 'try'>;
export type Payer = Pick<Model, 'id' | 'price' | 'scripted'>;

/** One model's calls for one purpose, one after another. */
export interface Account extends Budget {
  /** Why a call was turned down, if one was. */
  readonly refusal: Refusal | undefined;
  /** Stops other calls from waiting for one that will never be settled. Its hold counts as spent. */
  close(): void;
}

/** The run's money. The worst case of a call is held, and on disk, before the call is made. */
export class Purse {
  private readonly inFlight = new Set<number>();
  private readonly waiters: (() => void)[] = [];

  constructor(
    private readonly capUsd: number | null,
    private readonly ledger: Pick<Ledger, 'books' | 'append'>,
  ) {}

  account({ id: model, price, scripted }: Payer, use: Use, signal: AbortSignal): Account {
    let call = 0;
    // What a conversation has cost so far would be lost, so a freeze lets one that is going well reach its end.
    let wasAnswered = false;
    const account = {
      refusal: undefined as Refusal | undefined,
      reserve: async (usd: number | null): Promise<Hold | null> => {
        if (scripted) return { settle: async () => {} };
        for (;;) {
          signal.throwIfAborted();
          const isFrozen = !wasAnswered && this.ledger.books.isFrozen(model);
          if (isFrozen || !this.fits(usd, this.inFlight)) {
            account.refusal = isFrozen ? 'frozen' : 'capped';
            return null;
          }
          if (this.fits(usd)) break;
          // Calls in flight mostly cost far less than their hold, so a call that only they stand in the way of waits.
          await this.nextSettlement(signal);
        }
        call = this.ledger.books.lastCall + 1;
        this.inFlight.add(call);
        await this.ledger.append({ ...ledgerStamp(), kind: 'hold', call, model, ...use, price, hold_usd: usd });
        return {
          settle: async (outcome) => {
            wasAnswered = outcome.kind === 'reply';
            const written = this.ledger.append(settlementOf(call, outcome, usd === 0));
            account.close();
            await written;
          },
        };
      },
      close: (): void => {
        this.inFlight.delete(call);
        for (const wake of this.waiters.splice(0)) wake();
      },
    };
    return account;
  }

  private async nextSettlement(signal: AbortSignal): Promise<void> {
    let wake = (): void => {};
    await new Promise<void>((resolve) => {
      wake = () => resolve();
      this.waiters.push(wake);
      signal.addEventListener('abort', wake);
    });
    signal.removeEventListener('abort', wake);
  }

  private fits(usd: number | null, without?: ReadonlySet<number>): boolean {
    if (this.capUsd === null || usd === 0) return true;
    return usd !== null && this.ledger.books.committedUsd(without) + usd <= this.capUsd;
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
