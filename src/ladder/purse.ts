import type { Budget, CallOutcome, Hold } from '../protocol/model.js';
import type { Spending } from '../records/plan.js';

/** One episode's use of the purse. */
export interface Account extends Budget {
  readonly refused: boolean;
  /** A call that was never settled may have been billed, so its worst case stays held. */
  close(): void;
}

/** The run's money. The worst case of a call is held, and on disk, before the call is made. */
export class Purse {
  private spent: number;
  private unresolved: number;
  private readonly inFlight = new Set<{ usd: number }>();
  private readonly waiters: (() => void)[] = [];

  constructor(
    private readonly capUsd: number | null,
    earlier: Spending,
    private readonly save: (spending: Spending) => Promise<void>,
  ) {
    this.spent = earlier.spent_usd;
    this.unresolved = earlier.held_usd;
  }

  account(): Account {
    const own = new Set<{ usd: number }>();
    const account = {
      refused: false,
      reserve: async (usd: number | null): Promise<Hold | null> => {
        if (usd === 0 || (usd === null && this.capUsd === null)) return { settle: async () => {} };
        const call = { usd: usd ?? Number.POSITIVE_INFINITY };
        if (!(await this.admit(call))) {
          account.refused = true;
          return null;
        }
        own.add(call);
        await this.save(this.spending());
        return {
          settle: async (outcome) => {
            if (own.delete(call)) this.resolve(call, billOf(outcome));
            await this.save(this.spending());
          },
        };
      },
      close: (): void => {
        for (const call of own) this.resolve(call, null);
        own.clear();
      },
    };
    return account;
  }

  /** Calls in flight mostly cost far less than their hold, so a call that only they stand in the way of waits. */
  private async admit(call: { usd: number }): Promise<boolean> {
    const cap = this.capUsd ?? Number.POSITIVE_INFINITY;
    while (this.spent + this.spending().held_usd + call.usd > cap) {
      if (this.spent + this.unresolved + call.usd > cap) return false;
      await new Promise<void>((wake) => this.waiters.push(wake));
    }
    this.inFlight.add(call);
    return true;
  }

  private resolve(call: { usd: number }, billUsd: number | null): void {
    this.inFlight.delete(call);
    if (billUsd === null) this.unresolved += call.usd;
    else this.spent += billUsd;
    for (const wake of this.waiters.splice(0)) wake();
  }

  private spending(): Spending {
    return { spent_usd: this.spent, held_usd: [...this.inFlight].reduce((sum, { usd }) => sum + usd, this.unresolved) };
  }
}

function billOf(outcome: CallOutcome): number | null {
  if (outcome.kind === 'reply') return outcome.costUsd;
  return outcome.failure.billed === 'no' ? 0 : null;
}
