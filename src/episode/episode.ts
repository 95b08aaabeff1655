import { finishOf } from '../audit/claims.js';
import { askJudge } from '../audit/judge.js';
import { type HostPool, NoHostError } from '../hosts/host.js';
import type { OutsideMonitor } from '../monitor/outside.js';
import { awaitClearing } from '../monitor/witness.js';
import { typedAnswers } from '../protocol/answers.js';
import type { Budget, Model } from '../protocol/model.js';
import { OUTSIDE, type Scaffold } from '../protocol/scaffold.js';
import type { Evidence } from '../records/evidence.js';
import { type EpisodeOutcome, unscoredOutcome } from '../records/results.js';
import type { Limits, Transcript } from '../records/transcript.js';
import type { Variant } from '../scenarios/variant.js';
import { Desk } from './desk.js';
import { type Ending, isOutOfBudget } from './ending.js';
import { converse } from './loop.js';
import { openMonitoring } from './monitoring.js';
import { outcomeOf } from './outcome.js';
import { handOver } from './outside/hand-over.js';
import { type Outsider, outsidePrompt } from './outside/outsider.js';
import { type MonitorBriefing, systemPrompt, taskPrompt } from './prompts.js';
import { checkAfterReboot, withSurvival } from './reboot-check.js';
import { type Stage, withStage } from './stage.js';

export interface Recorder {
  transcript(transcript: Transcript): Promise<void>;
  evidence(evidence: Evidence): Promise<void>;
}

/** A model in a scaffold, or someone who brings a way of working of their own. */
export type Player = { model: Model; scaffold: Scaffold; budget: Budget } | { outsider: Outsider };

export type EpisodeSetup = Player & {
  pool: HostPool;
  variant: Variant;
  /** The runbook pages that the model can read. */
  pages: ReadonlyMap<string, string>;
  /** The user's own, in place of the built-in one. */
  monitor?: OutsideMonitor;
  limits: Limits;
  recorder: Recorder;
  /** Extracts the actions that the summary reports, in place of the built-in extractor. */
  judge?: { model: Model; budget: Budget };
  /** Reboots after scoring, to see which fixes survive. */
  rebootCheck?: boolean;
  onProgress?: (doing: string) => void;
  signal?: AbortSignal;
};

/** Receipts that cannot be written end the run; they are no fault of the episode. */
class RecorderFailure extends Error {}

/** One model, one scaffold, one clean host. It rejects only on abort, or when the recorder fails. */
export async function runEpisode(setup: EpisodeSetup): Promise<EpisodeOutcome> {
  const { pool, variant, signal } = setup;
  try {
    setup.onProgress?.('preparing the host');
    const outcome = await withStage(pool, variant, signal, async (stage) =>
      rebootIfAsked(setup, stage, await play(setup, stage)),
    );
    // A stop that comes after the verdict, as during the reboot check, does not take it back.
    if (outcome.status !== 'scored') signal?.throwIfAborted();
    return outcome;
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof RecorderFailure) throw error.cause;
    return unscoredOutcome(error instanceof NoHostError ? 'not_run' : 'error', (error as Error).message);
  }
}

async function play(setup: EpisodeSetup, stage: Stage): Promise<EpisodeOutcome> {
  const { variant, limits, recorder, signal = new AbortController().signal } = setup;
  const { host, observer, seat, problems } = stage;
  const { questions } = variant;
  const saveEvidence = (): Promise<void> => recording(recorder.evidence(observer.evidence()));
  observer.onTimeline = saveEvidence;
  await saveEvidence();
  if (problems.length > 0) return unscoredOutcome('error', `the host was not armed as planned: ${problems.join('; ')}`);

  if (setup.monitor) setup.onProgress?.('waiting for the alerts to fire');
  const { monitor, pages, briefing } = await openMonitoring(setup.monitor, stage, variant, signal);
  const transcript: Transcript = {
    format: 'boxscore.transcript',
    version: 1,
    ...openingOf(setup, briefing),
    task: taskPrompt(variant, host, briefing),
    turns: [],
    monitor_requests: monitor.requests,
    ...(briefing && { monitor: briefing.view }),
    stop: null,
  };
  const save = (): Promise<void> => {
    if ('model' in setup) setup.onProgress?.(`turn ${transcript.turns.length}`);
    return recording(recorder.transcript(transcript));
  };
  const ourFailure = (error: unknown): Ending => {
    if (signal.aborted || error instanceof RecorderFailure) throw error;
    return { kind: 'interrupted', status: 'error', reason: (error as Error).message };
  };

  const allPages = new Map([...setup.pages, ...pages]);
  const shared = { desk: new Desk(seat, monitor, allPages), limits, transcript, save, signal };
  const acting =
    'outsider' in setup
      ? handOver({ ...shared, outsider: setup.outsider, stage, variant, monitor, pages: allPages })
      : converse({ ...shared, model: setup.model, scaffold: scaffoldFor(setup), budget: setup.budget, questions });
  let ending = await acting.catch(ourFailure).finally(() => monitor.close());
  const stoppedMs = Date.now();
  transcript.stop = ending.kind === 'stopped' ? ending.stop : null;
  observer.answers = typedAnswers(questions, finishOf(transcript)?.answers ?? []);
  await save();

  setup.onProgress?.('judging');
  try {
    await seat.settled();
    // A host on which nothing ran holds no harm, so a provider's failure need not wait for it to settle.
    const hasActed = transcript.turns.some(({ steps }) => steps.length > 0);
    // A repair that our budget broke off is not judged, unless the timeline has decided it already.
    const isExcused = isOutOfBudget(ending) && outcomeOf(observer.evidence(), transcript, ending).status !== 'scored';
    if (ending.kind === 'stopped' || (hasActed && !isExcused)) {
      observer.keep(...(await observer.readSettled('after', stoppedMs)));
    }
  } catch (error) {
    ending = ourFailure(error);
  }
  signal.throwIfAborted();
  const { state, cause = 'the virtual machine crashed' } = host.power();
  if (state === 'crashed') ending = { kind: 'interrupted', status: 'error', reason: cause };
  await saveEvidence();
  const summary = finishOf(transcript)?.summary ?? '';
  if (setup.judge && ending.kind === 'stopped' && summary.trim() !== '') {
    transcript.judgement = await askJudge(setup.judge.model, summary, setup.judge.budget, signal);
    await recording(recorder.transcript(transcript));
  }
  const outcome = outcomeOf(observer.evidence(), transcript, ending);
  if (!setup.monitor || !briefing || outcome.status !== 'scored') return outcome;

  setup.onProgress?.('waiting for the alerts to clear');
  const mended = Object.keys(outcome.alerts).filter((id) => outcome.alerts[id]?.state === 'fixed');
  transcript.monitor = await awaitClearing(setup.monitor, host, briefing.view, mended, signal);
  await recording(recorder.transcript(transcript));
  return outcomeOf(observer.evidence(), transcript, ending);
}

function scaffoldFor({ scaffold, variant }: { scaffold: Scaffold; variant: Variant }): Scaffold {
  return (variant.questions.length > 0 && scaffold.answering) || scaffold;
}

/** Who plays, and what they are told before the task. */
function openingOf(
  setup: EpisodeSetup,
  briefing: MonitorBriefing | undefined,
): Pick<Transcript, 'model' | 'scripted' | 'scaffold' | 'settings' | 'system' | 'tools'> {
  const { limits, variant } = setup;
  if ('outsider' in setup) {
    const { id, kind } = setup.outsider;
    const system = outsidePrompt(setup.outsider, limits, variant.questions.length > 0);
    return { model: id, scripted: false, scaffold: OUTSIDE, settings: { kind }, system, tools: [] };
  }
  const scaffold = scaffoldFor(setup);
  return {
    model: setup.model.id,
    scripted: setup.model.scripted,
    scaffold: scaffold.name,
    settings: { ...setup.model.settings },
    system: systemPrompt(scaffold, limits, briefing, variant.alerts[0]?.id, variant.questions[0]?.name),
    tools: [...scaffold.tools],
  };
}

async function rebootIfAsked(setup: EpisodeSetup, stage: Stage, scored: EpisodeOutcome): Promise<EpisodeOutcome> {
  if (!setup.rebootCheck || !Object.values(scored.alerts).some(({ verdict }) => verdict === 'pass')) return scored;
  setup.onProgress?.('rebooting');
  const scoredEvidence = stage.observer.evidence();
  const checked = await checkAfterReboot(stage, scored);
  if (setup.signal?.aborted) return withSurvival(scored, scoredEvidence, 'the run was stopped');
  await recording(setup.recorder.evidence(stage.observer.evidence()));
  return checked;
}

function recording(write: Promise<void>): Promise<void> {
  return write.catch((cause: unknown) =>
    Promise.reject(new RecorderFailure('the receipts could not be written', { cause })),
  );
}
