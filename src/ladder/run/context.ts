import type { Log } from '../../core/log.js';
import type { RunFolder } from '../../receipts/folder/run-folder.js';
import type { Scrub } from '../../receipts/folder/scrub.js';
import type { FrozenLadder } from '../plan/freeze.js';
import type { RunBudget } from './budget.js';
import type { RunEvent } from './events.js';

/** What the parts of one start of a run share. */
export interface RunContext {
  ladder: FrozenLadder;
  /** The ids of the models that play at this start. */
  playing: readonly string[];
  folder: RunFolder;
  budget: RunBudget;
  scrub: Scrub;
  /** No more episodes begin, and those in which a player is still working end. */
  signal: AbortSignal;
  /** Also ends the episodes that are being graded. */
  force: AbortSignal;
  emit(event: RunEvent): void;
  /** Emits a note. */
  log: Log;
}
