import { runEpisode } from '../episode/episode.js';
import type { HostPool } from '../hosts/host.js';
import { withAgentGuards } from '../monitor/agent.js';
import type { Budget } from '../protocol/model.js';
import type { RunFolder } from '../receipts/run-folder.js';
import { type EpisodeKey, type EpisodeOutcome, type EpisodeRow, unscoredOutcome } from '../records/results.js';
import { resolveVariant } from '../scenarios/variant.js';
import type { RunEvent } from './events.js';
import { type PreparedLadder, ungatedIn } from './prepare.js';
import { salvageTry } from './salvage.js';
import { SCAFFOLDS } from './scaffolds.js';

export interface Stage {
  ladder: PreparedLadder;
  folder: RunFolder;
  pool: HostPool;
  signal: AbortSignal;
  emit(event: RunEvent): void;
}

const INTERRUPTED = unscoredOutcome('not_run', 'The run was stopped during this episode.');

/** Tries an episode until it has a result that is no passing infrastructure error, or the plan's tries are used up. */
export async function play(stage: Stage, key: EpisodeKey, budget: Budget): Promise<EpisodeRow> {
  const { folder, signal, emit } = stage;
  for (let tries = 1; ; tries += 1) {
    const row = await tryOnce(stage, key, budget);
    if (row.status !== 'error' || tries >= folder.run.frozen.rules.tries || signal.aborted) return row;
    if (folder.trouble || (await wasRejected(folder, key))) return row;
    emit({ kind: 'retrying', episode: row });
  }
}

/** A provider that refused the request, as for a wrong key or an empty account, would refuse it again. */
async function wasRejected(folder: RunFolder, key: EpisodeKey): Promise<boolean> {
  const turn = (await folder.readTry(key))?.transcript.turns.at(-1);
  return turn?.reply === null && (turn.failures.at(-1)?.kind ?? 'transient') !== 'transient';
}

async function tryOnce(stage: Stage, key: EpisodeKey, budget: Budget): Promise<EpisodeRow> {
  const { ladder, folder, pool, signal, emit } = stage;
  const scenario = ladder.scenarios.find(({ id }) => id === key.scenario);
  const seat = ladder.seats.find(({ id }) => id === key.model);
  if (!scenario || !seat) throw new Error(`Episode ${key.id} is not of this ladder.`);
  const variant = withAgentGuards(resolveVariant(scenario, ladder.seed, key.attempt), ladder.plan.monitor?.agent);
  const recorder = await folder.beginTry(key);

  let evidenceIsWhole = true;
  let lastEvidence: Promise<void> | undefined;
  const outcome = await runEpisode({
    pool,
    variant,
    model: seat.modelFor(variant),
    scaffold: SCAFFOLDS[key.scaffold],
    pages: variant.runbooks,
    monitor: ladder.monitor,
    limits: ladder.plan.limits,
    budget,
    judge: ladder.judge,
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
  }).catch((error: unknown): EpisodeOutcome => {
    if (!signal.aborted) throw error;
    return INTERRUPTED;
  });
  // A stop can come while evidence is still on its way to the disk.
  await lastEvidence;
  const ungated = ungatedIn(ladder, key);
  if (outcome.status === 'scored' && evidenceIsWhole) return recorder.finish({ ...outcome, ungated });
  return (
    (await salvageTry(folder, key, ungated)) ?? recorder.finish(signal.aborted ? INTERRUPTED : { ...outcome, ungated })
  );
}
