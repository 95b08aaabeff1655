import { runEpisode } from '../episode/episode.js';
import { textScaffold } from '../harness-text/scaffold.js';
import { toolsScaffold } from '../harness-tools/scaffold.js';
import type { HostPool } from '../hosts/host.js';
import { withAgentGuards } from '../monitor/agent.js';
import type { Budget } from '../protocol/model.js';
import type { Scaffold, ScaffoldName } from '../protocol/scaffold.js';
import type { RunFolder } from '../receipts/run-folder.js';
import { type EpisodeKey, type EpisodeRow, unscoredOutcome } from '../records/results.js';
import { resolveVariant } from '../scenarios/variant.js';
import type { RunEvent } from './events.js';
import type { PreparedLadder } from './prepare.js';

export interface Stage {
  ladder: PreparedLadder;
  folder: RunFolder;
  pool: HostPool;
  signal: AbortSignal;
  emit(event: RunEvent): void;
}

const SCAFFOLDS: Record<ScaffoldName, Scaffold> = { text: textScaffold, tools: toolsScaffold };
const INTERRUPTED = unscoredOutcome('not_run', 'The run was stopped during this episode.');

/** Makes one try at an episode and puts it in the receipts. */
export async function play(stage: Stage, key: EpisodeKey, budget: Budget): Promise<EpisodeRow> {
  const { ladder, folder, pool, signal, emit } = stage;
  const scenario = ladder.scenarios.find(({ id }) => id === key.scenario);
  const seat = ladder.seats.find(({ id }) => id === key.model);
  if (!scenario || !seat) throw new Error(`Episode ${key.id} is not of this ladder.`);
  const variant = withAgentGuards(resolveVariant(scenario, ladder.plan.seed, key.attempt), ladder.plan.monitor?.agent);
  const recorder = await folder.beginTry(key);

  // Stopping a run ends its hosts. Evidence that is completed after that would show our doing, not the model's.
  let evidenceIsSound = false;
  try {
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
        evidence: (evidence) => {
          evidenceIsSound = !signal.aborted;
          return recorder.evidence(evidence);
        },
      },
      onProgress: (doing) => emit({ kind: 'doing', episode: key, doing: ladder.scrub(doing) }),
      signal,
    });
    const stands = !signal.aborted || (outcome.status === 'scored' && evidenceIsSound);
    const ungated = scenario.faults.map(({ id }) => id).filter((id) => ladder.ungated.includes(id));
    return await recorder.finish(stands ? { ...outcome, ungated } : INTERRUPTED);
  } catch (error) {
    if (!signal.aborted) throw error;
    return recorder.finish(INTERRUPTED);
  }
}
