import { awakeMs } from '../core/util/awake-time.js';
import type { Semaphore } from '../core/util/semaphore.js';

/** One lease's use of this machine's cores. It has one core while any of its work is under way, and none otherwise. */
export class CoreClaim {
  #waitedMs = 0;
  #waitingSince: number | undefined;
  #demand = 0;
  #core: Promise<() => void> | undefined;
  #hasBegun = false;

  /** After `ended`, nothing waits. */
  constructor(
    private readonly cores: Semaphore,
    private readonly ended: AbortSignal,
  ) {}

  /** Like `awakeMs`, but it also stands still while work waits for a core. No time limit may count that. */
  clockMs(): number {
    return (this.#waitingSince ?? awakeMs()) - this.#waitedMs;
  }

  /** Waits for a core, and then does the work. Calls can nest and overlap. */
  hold<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#during(1, work);
  }

  /** Suspends one `hold` for a long wait. If that was the only one, others can use the core. */
  idle<Result>(wait: () => Promise<Result>): Promise<Result> {
    return this.#demand > 0 ? this.#during(-1, wait) : wait();
  }

  async #during<Result>(change: number, work: () => Promise<Result>): Promise<Result> {
    await this.#changeDemand(change);
    try {
      return await work();
    } finally {
      await this.#changeDemand(-change);
    }
  }

  async #changeDemand(change: number): Promise<void> {
    this.#demand += change;
    if (this.#demand > 0) {
      this.#core ??= this.#acquire();
      await this.#core;
    } else {
      // Work that follows at once keeps the core.
      setImmediate(() => {
        if (this.#demand > 0) return;
        void this.#core?.then((release) => release());
        this.#core = undefined;
      });
    }
  }

  /** Leases that have begun go first, so a busy machine starts no more of them. */
  async #acquire(): Promise<() => void> {
    const began = awakeMs();
    this.#waitingSince = began;
    const release = await this.cores.acquire(1, this.ended, this.#hasBegun).catch(() => (): void => {});
    this.#hasBegun = true;
    this.#waitedMs += awakeMs() - began;
    this.#waitingSince = undefined;
    return release;
  }
}

type Claimant = { readonly core?: CoreClaim };

/** Does work on a host once it has a core. Start any clock inside `work`. */
export function onCore<Result>({ core }: Claimant, work: () => Promise<Result>): Promise<Result> {
  return core ? core.hold(work) : work();
}

export function offCore<Result>({ core }: Claimant, wait: () => Promise<Result>): Promise<Result> {
  return core ? core.idle(wait) : wait();
}

export function hostClockMs({ core }: Claimant): number {
  return core?.clockMs() ?? awakeMs();
}
