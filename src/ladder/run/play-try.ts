import type { Budget, Model } from '../../core/protocol/model.js';
import { runEpisode } from '../../episode/episode.js';
import { withAgentGuards } from '../../episode/monitor/agent.js';
import { type HostPool, NoHostError } from '../../hosts/host.js';
import { FACTOR_DEFAULTS } from '../../receipts/formats/axes.js';
import type { Proof } from '../../receipts/formats/evidence.js';
import { limitsOf } from '../../receipts/formats/plan.js';
import { type EpisodeKey, type EpisodeOutcome, unscoredOutcome } from '../../receipts/formats/results.js';
import type { Scenario } from '../../scenarios/catalog.js';
import { isStack } from '../../scenarios/stack.js';
import { resolveVariant, type Variant } from '../../scenarios/variant.js';
import { type Pages, pagesOf, pathInCopy } from '../plan/factors.js';
import type { TryRecorder } from './executor.js';
import type { RunInputs } from './inputs.js';
import { type ProofSetup, provenShift, referenceOn } from './proof.js';

/**
 * Plays one try on this machine's hosts, for a run that is here or behind a queue. Null when it was cut short.
 * After `stop`, a try whose player has finished is still graded. `force` ends it at once.
 */
export async function playTry(
  inputs: RunInputs,
  pool: HostPool,
  key: EpisodeKey,
  recorder: TryRecorder,
  stop: AbortSignal,
  force: AbortSignal,
): Promise<EpisodeOutcome | null> {
  const scenario = inputs.scenarios.find(({ id }) => id === key.scenario);
  const contestant = inputs.contestants.find(({ id }) => id === key.model);
  if (!scenario || !contestant) throw new Error(`Episode ${key.id} is not of this ladder.`);
  const { monitor, reboot_check } = inputs.plan;
  const proven = await provenVariant(
    { pool, signal: stop, onProgress: recorder.onProgress },
    inputs,
    scenario,
    key,
  ).catch((error: Error) =>
    stop.aborted ? null : unscoredOutcome(error instanceof NoHostError ? 'not_run' : 'error', error.message),
  );
  if (proven === null || 'status' in proven) return proven;
  const { variant, proof } = proven;
  const { factorTexts } = inputs;
  const pages =
    key.guidance === FACTOR_DEFAULTS.guidance
      ? variant.runbooks
      : withCopies(pagesOf(factorTexts, key.guidance), variant);
  const budgetFor = (model: Model): Budget => recorder.budget(model, 'episode', stop);
  const { model } = contestant;
  const player =
    (model && inputs.agentPlayers?.get(key.scaffold)?.(model, budgetFor(model), recorder.agentLog)) ??
    contestant.playerFor({ scaffold: key.scaffold, variant, pages, monitor, budgetFor });
  return runEpisode({
    pool,
    variant,
    player,
    pages,
    access: { name: key.access, sudoers: factorTexts[pathInCopy('access', key.access)] },
    instructions: factorTexts[pathInCopy('instructions', key.instructions)],
    monitor: inputs.monitor,
    limits: limitsOf(inputs.plan, key.scenario),
    proof,
    judge: inputs.judge && { model: inputs.judge, budget: recorder.budget(inputs.judge, 'judge', stop) },
    rebootCheck: reboot_check,
    recorder,
    onProgress: recorder.onProgress,
    signal: stop,
    force,
  }).catch((error: unknown) => {
    if (!stop.aborted && !force.aborted) throw error;
    return null;
  });
}

/** A shift is proven for every player, so that all get the same draw. On an incident, a model is compared with the reference. */
async function provenVariant(
  setup: ProofSetup,
  { seed, plan }: RunInputs,
  scenario: Scenario,
  { attempt, scripted }: EpisodeKey,
): Promise<{ variant: Variant; proof?: Proof }> {
  if (scenario.level !== undefined) return provenShift(setup, scenario, seed, attempt);
  const variant = withAgentGuards(resolveVariant(scenario, seed, attempt), plan.monitor?.agent);
  return { variant, proof: isStack(scenario.base) && !scripted ? await referenceOn(setup, variant) : undefined };
}

/** A fault's second instance in a shift has the same page under its own id. */
function withCopies(pages: Pages, { alerts }: Variant): Pages {
  const copies = alerts.flatMap(({ id, fault }): [string, string][] =>
    pages.has(fault) ? [[id, pages.get(fault) ?? '']] : [],
  );
  return new Map([...pages, ...copies]);
}
