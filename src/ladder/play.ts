import { type Player, runEpisode } from '../episode/episode.js';
import type { HostPool } from '../hosts/host.js';
import { withAgentGuards } from '../monitor/agent.js';
import type { Model } from '../protocol/model.js';
import { OUTSIDE } from '../protocol/scaffold.js';
import type { RunFolder } from '../receipts/run-folder.js';
import { type EpisodeKey, type EpisodeOutcome, type EpisodeRow, unscoredOutcome } from '../records/results.js';
import { resolveVariant } from '../scenarios/variant.js';
import type { RunEvent } from './events.js';
import { type PreparedLadder, ungatedIn } from './prepare.js';
import type { Account, Purse, Refusal } from './purse.js';
import { salvageTry } from './salvage.js';
import { SCAFFOLDS } from './scaffolds.js';

export interface Stage {
  ladder: PreparedLadder;
  folder: RunFolder;
  purse: Purse;
  pool: HostPool;
  signal: AbortSignal;
  emit(event: RunEvent): void;
}

export interface Played {
  row: EpisodeRow;
  /** Why the purse turned the model's call down, if it did. */
  refusal: Refusal | undefined;
}

export const REFUSALS: Record<Refusal, string> = {
  capped: "The run's cost cap cannot cover the model's next call. Raise it to carry on.",
  frozen: "A call's bill was unknown, which froze the model. Reconcile it to carry on.",
};
const INTERRUPTED = unscoredOutcome('not_run', 'The run was stopped during this episode.');

/** Tries an episode until it has a result that is no passing infrastructure error, or the plan's tries are used up. */
export async function play(stage: Stage, key: EpisodeKey): Promise<Played> {
  const { folder, signal, emit } = stage;
  for (let tries = 1; ; tries += 1) {
    const played = await tryOnce(stage, key);
    if (played.row.status !== 'error' || tries >= folder.run.frozen.rules.tries || signal.aborted) return played;
    if (folder.trouble || folder.ledger.books.isFrozen(key.model) || (await wasRejected(folder, key))) return played;
    emit({ kind: 'retrying', episode: played.row });
  }
}

/** A provider that refused the request, as for a wrong key or an empty account, would refuse it again. */
async function wasRejected(folder: RunFolder, key: EpisodeKey): Promise<boolean> {
  const turn = (await folder.readTry(key))?.transcript.turns.at(-1);
  return turn?.reply === null && (turn.failures.at(-1)?.kind ?? 'transient') !== 'transient';
}

async function tryOnce(stage: Stage, key: EpisodeKey): Promise<Played> {
  const { ladder, folder, purse, pool, signal, emit } = stage;
  const scenario = ladder.scenarios.find(({ id }) => id === key.scenario);
  const seat = ladder.seats.find(({ id }) => id === key.model);
  if (!scenario || !seat) throw new Error(`Episode ${key.id} is not of this ladder.`);
  const variant = withAgentGuards(resolveVariant(scenario, ladder.seed, key.attempt), ladder.plan.monitor?.agent);
  const recorder = await folder.beginTry(key);
  const pages = ladder.guidances.get(key.guidance) ?? variant.runbooks;
  const use = { episode: key.id, try: recorder.number };
  const takeModel = (model: Model): Player & { budget: Account } => {
    if (key.scaffold === OUTSIDE) throw new Error(`Episode ${key.id} is not for a model.`);
    const budget = purse.account(model, { purpose: 'episode', ...use }, signal);
    return { model, scaffold: SCAFFOLDS[key.scaffold], budget };
  };
  const player =
    'outsider' in seat ? { outsider: seat.outsider } : takeModel(seat.modelFor(variant, pages, ladder.plan.monitor));
  const budget = 'budget' in player ? player.budget : undefined;
  const judge = ladder.judge && {
    model: ladder.judge,
    budget: purse.account(ladder.judge, { purpose: 'judge', ...use }, signal),
  };

  let evidenceIsWhole = true;
  let lastEvidence: Promise<void> | undefined;
  const outcome = await runEpisode({
    pool,
    variant,
    ...player,
    pages,
    monitor: ladder.monitor,
    limits: ladder.plan.limits,
    judge,
    rebootCheck: ladder.plan.reboot_check,
    recorder: {
      transcript: recorder.transcript,
      // Stopping a run ends its hosts. Evidence that is completed after that would show our doing, not the model's.
      evidence: async (evidence) => {
        evidenceIsWhole = !signal.aborted;
        if (evidenceIsWhole) lastEvidence = recorder.evidence(evidence);
        await lastEvidence;
      },
    },
    onProgress: (doing) => emit({ kind: 'doing', episode: key, doing: ladder.scrub(doing) }),
    signal,
  })
    .catch((error: unknown): EpisodeOutcome => {
      if (!signal.aborted) throw error;
      return INTERRUPTED;
    })
    .finally(() => {
      budget?.close();
      judge?.budget.close();
    });
  // A stop can come while evidence is still on its way to the disk.
  await lastEvidence;
  const refusal = budget?.refusal;
  const ungated = ungatedIn(ladder, key);
  const own = { ...outcome, ungated, ...(refusal && outcome.status !== 'error' && { reason: REFUSALS[refusal] }) };
  if (outcome.status === 'scored' && evidenceIsWhole) return { row: await recorder.finish(own), refusal };
  const salvaged = await salvageTry(folder, key, ungated);
  return { row: salvaged ?? (await recorder.finish(signal.aborted ? INTERRUPTED : own)), refusal };
}
