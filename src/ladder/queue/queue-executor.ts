import { EventEmitter, once } from 'node:events';
import { total } from '../../core/util/lists.js';
import type { EpisodeKey } from '../../receipts/formats/results.js';
import type { Executor, Slot } from '../run/executor.js';
import { variantOf } from '../run/schedule.js';
import type { RemoteWorker } from './remote-worker.js';

interface Load {
  worker: RemoteWorker;
  capacity: number;
  busy: number;
  armed: Set<string>;
  /** Episode ids. A broken machine fails fast and is then always free, so it would use up every try. */
  failed: Set<string>;
  /** The scenarios whose fleet it cannot hold. */
  unfit: readonly string[];
}

/** A worker's cache has a size cap, so only its latest variants count as armed. */
const MOST_ARMED = 16;

/** Chooses which of a run's accepted workers gets a try. */
export class QueueExecutor implements Executor {
  onGrowth?: () => void;
  private loads: Load[] = [];
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(
    /** The most episodes at once, however many workers there are. */
    private readonly most: number,
    readonly close: () => Promise<void>,
  ) {}

  get isEmpty(): boolean {
    return this.loads.length === 0;
  }

  /** With no worker, one episode waits for the next. */
  get capacity(): number {
    return Math.min(this.most, total(this.loads.map(({ capacity }) => capacity)) || 1);
  }

  get armed(): ReadonlySet<string> {
    return idlestOf(this.loads)?.armed ?? new Set();
  }

  add(worker: RemoteWorker, capacity: number, unfit: readonly string[] = []): void {
    this.loads.push({ worker, capacity, busy: 0, armed: new Set(), failed: new Set(), unfit });
    this.events.emit('change');
    this.onGrowth?.();
  }

  remove(worker: RemoteWorker): void {
    this.loads = this.loads.filter((load) => load.worker !== worker);
    this.events.emit('change');
  }

  /** Resolves when a worker comes, goes or ends a try, or when `signal` aborts. */
  async nextChange(signal: AbortSignal): Promise<void> {
    await once(this.events, 'change', { signal }).catch(() => {});
  }

  async acquire(key: EpisodeKey, signal: AbortSignal): Promise<Slot | undefined> {
    const variant = variantOf(key);
    while (!signal.aborted) {
      const large = this.largeEnoughFor(key);
      const untried = large.filter(({ failed }) => !failed.has(key.id));
      // If none is large enough, any of them ends the episode at once as not run, with its numbers.
      const able = [untried, large].find((loads) => loads.length > 0) ?? this.loads;
      const load = idlestOf(able.filter(({ armed }) => armed.has(variant))) ?? idlestOf(able);
      if (!load) {
        await this.nextChange(signal);
        continue;
      }
      load.busy += 1;
      load.armed.delete(variant);
      load.armed = new Set([...load.armed, variant].slice(-MOST_ARMED));
      const isAlive = (await load.worker.run('ping', {}).catch(() => undefined)) === null;
      if (isAlive) return this.slotOn(load, key);
    }
    return undefined;
  }

  mayFitElsewhere(key: EpisodeKey): boolean {
    return this.largeEnoughFor(key).some(({ failed }) => !failed.has(key.id));
  }

  private largeEnoughFor({ scenario }: EpisodeKey): Load[] {
    return this.loads.filter(({ unfit }) => !unfit.includes(scenario));
  }

  private slotOn(load: Load, key: EpisodeKey): Slot {
    return {
      worker: load.worker.name,
      play: async (recorder) => {
        const outcome = await load.worker.play(key, recorder);
        if (outcome.status !== 'scored') load.failed.add(key.id);
        load.busy -= 1;
        this.events.emit('change');
        return outcome;
      },
    };
  }
}

/** Undefined when none is free. */
function idlestOf(loads: readonly Load[]): Load | undefined {
  const free = loads.filter(({ busy, capacity }) => busy < capacity);
  return free.sort((first, second) => first.busy / first.capacity - second.busy / second.capacity)[0];
}
