import type { EpisodeKey, EpisodeRow } from '../../receipts/formats/results.js';

/** What a run has spent so far. Calls in flight and calls without a price are left out. */
export interface Money {
  spentUsd: number;
  /** The most that calls with an unknown bill could cost. */
  heldUsd: number;
  capUsd: number | null;
  hasUnpriced: boolean;
}

/** A run's progress events. */
export type RunEvent =
  | { kind: 'note'; text: string }
  | { kind: 'begun'; folder: string; planned: number; pending: number; concurrency: number }
  /** A search for the level will not play this many of the pending episodes. */
  | { kind: 'ruled_out'; episodes: number }
  | { kind: 'doing'; episode: EpisodeKey; doing: string }
  | ({ kind: 'spent' } & Money)
  | { kind: 'retrying'; episode: EpisodeRow }
  | { kind: 'ended'; episode: EpisodeRow };
