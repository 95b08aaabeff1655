import type { EpisodeKey } from '../records/results.js';
import { play, type Stage } from './play.js';
import { Purse } from './purse.js';
import { Schedule } from './schedule.js';

/** Rewriting all results after every episode would take quadratic time on a large run. */
const MOST_REWRITES = 100;
const CAPPED = "The run's cost cap was reached. Raise it to carry on.";

/** Plays the episodes on as many hosts as the pool has. A worker's failure stops the others, and is then thrown. */
export async function workThrough(stage: Stage, episodes: EpisodeKey[], publish: () => Promise<void>): Promise<void> {
  const { ladder, folder, pool, emit } = stage;
  const schedule = new Schedule(episodes);
  const purse = new Purse(ladder.maxCostUsd, folder.spending, (spending) => folder.saveSpending(spending));
  const publishEvery = Math.ceil(ladder.plan.episodes.length / MOST_REWRITES);
  const cappedModels = new Set<string>();
  const failure = new AbortController();
  const signal = AbortSignal.any([stage.signal, failure.signal]);
  let ended = 0;

  async function work(): Promise<void> {
    for (let key = schedule.take(); key && !signal.aborted; key = schedule.take()) {
      const account = purse.account();
      const episode = cappedModels.has(key.model)
        ? folder.passOver(key, CAPPED)
        : await play({ ...stage, signal }, key, account).finally(account.close);
      if (account.refused) cappedModels.add(key.model);
      schedule.done(key);
      if (++ended % publishEvery === 0) await publish();
      emit({ kind: 'ended', episode });
    }
  }

  await Promise.all(Array.from({ length: pool.capacity }, () => work().catch((error) => failure.abort(error))));
  failure.signal.throwIfAborted();
}
