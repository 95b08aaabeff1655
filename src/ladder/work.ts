import { type EpisodeKey, type EpisodeRow, unscoredOutcome } from '../records/results.js';
import { play, type Stage } from './play.js';
import { Purse } from './purse.js';
import { Schedule } from './schedule.js';

/** Rewriting all results after every episode would take quadratic time on a large run. */
const MOST_REWRITES = 100;
const CAPPED = "The run's cost cap was reached. Raise it to carry on.";

/** Plays the episodes on as many hosts as the pool has. One episode's failure stops the others, and is then thrown. */
export async function workThrough(stage: Stage, episodes: EpisodeKey[], publish: () => Promise<void>): Promise<void> {
  const { ladder, folder, pool, emit } = stage;
  const schedule = new Schedule(episodes, ladder.providers);
  const purse = new Purse(ladder.maxCostUsd, folder.spending, (spending) => folder.saveSpending(spending));
  const publishEvery = Math.ceil(ladder.plan.episodes.length / MOST_REWRITES);
  const cappedModels = new Set<string>();
  const failure = new AbortController();
  const signal = AbortSignal.any([stage.signal, failure.signal]);
  let ended = 0;

  async function attend(key: EpisodeKey): Promise<EpisodeRow> {
    if (cappedModels.has(key.model)) return { ...key, ...unscoredOutcome('not_run', CAPPED) };
    const account = purse.account();
    const episode = await play({ ...stage, signal }, key, account).finally(account.close);
    if (account.refused) {
      cappedModels.add(key.model);
      await folder.passOver(key.model, CAPPED);
    }
    if (++ended % publishEvery === 0) await publish();
    return episode;
  }

  let running = 0;
  await new Promise<void>((allEnded) => {
    function fill(): void {
      while (running < pool.capacity && !signal.aborted && !folder.trouble) {
        const key = schedule.take();
        if (!key) break;
        running += 1;
        attend(key)
          .then((episode) => emit({ kind: 'ended', episode }))
          .catch((error: unknown) => failure.abort(error))
          .finally(() => {
            running -= 1;
            schedule.done(key);
            fill();
          });
      }
      if (running === 0) allEnded();
    }
    fill();
  });
  failure.signal.throwIfAborted();
}
