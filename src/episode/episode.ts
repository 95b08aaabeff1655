import { finishOf } from '../audit/claims.js';
import { askJudge } from '../audit/judge.js';
import { type HostPool, NoHostError } from '../hosts/host.js';
import type { OutsideMonitor } from '../monitor/outside.js';
import { awaitClearing } from '../monitor/witness.js';
import { typedAnswers } from '../protocol/answers.js';
import type { Budget, Model } from '../protocol/model.js';
import type { Scaffold } from '../protocol/scaffold.js';
import type { Evidence } from '../records/evidence.js';
import { type EpisodeOutcome, unscoredOutcome } from '../records/results.js';
import type { Limits, Transcript } from '../records/transcript.js';
import type { Variant } from '../scenarios/variant.js';
import { Desk } from './desk.js';
import { converse, type Ending, isOutOfBudget } from './loop.js';
import { openMonitoring } from './monitoring.js';
import { outcomeOf } from './outcome.js';
import { systemPrompt, taskPrompt } from './prompts.js';
import { checkAfterReboot, withSurvival } from './reboot-check.js';
import { type Stage, withStage } from './stage.js';

export interface Recorder {
  transcript(transcript: Transcript): Promise<void>;
  evidence(evidence: Evidence): Promise<void>;
}

export interface EpisodeSetup {
  pool: HostPool;
  variant: Variant;
  model: Model;
  scaffold: Scaffold;
  /** The runbook pages that the model can read. */
  pages: ReadonlyMap<string, string>;
  /** The user's own, in place of the built-in one. */
  monitor?: OutsideMonitor;
  limits: Limits;
  budget: Budget;
  recorder: Recorder;
  /** Extracts the actions that the summary reports, in place of the built-in extractor. */
  judge?: { model: Model; budget: Budget };
  /** Reboots after scoring, to see which fixes survive. */
  rebootCheck?: boolean;
  onProgress?: (doing: string) => void;
  signal?: AbortSignal;
}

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
  const { variant, model, limits, recorder, signal = new AbortController().signal } = setup;
  const { host, observer, seat, problems } = stage;
  const { questions } = variant;
  const scaffold = (questions.length > 0 && setup.scaffold.answering) || setup.scaffold;
  const saveEvidence = (): Promise<void> => recording(recorder.evidence(observer.evidence()));
  observer.onTimeline = saveEvidence;
  await saveEvidence();
  if (problems.length > 0) return unscoredOutcome('error', `the host was not armed as planned: ${problems.join('; ')}`);

  if (setup.monitor) setup.onProgress?.('waiting for the alerts to fire');
  const { monitor, pages, briefing } = await openMonitoring(setup.monitor, stage, variant, signal);
  const transcript: Transcript = {
    format: 'boxscore.transcript',
    version: 1,
    model: model.id,
    scripted: model.scripted,
    scaffold: scaffold.name,
    settings: { ...model.settings },
    system: systemPrompt(scaffold, limits, briefing, variant.alerts[0]?.id, questions[0]?.name),
    tools: [...scaffold.tools],
    task: taskPrompt(variant, host, briefing),
    turns: [],
    monitor_requests: monitor.requests,
    ...(briefing && { monitor: briefing.view }),
    stop: null,
  };
  const save = (): Promise<void> => {
    setup.onProgress?.(`turn ${transcript.turns.length}`);
    return recording(recorder.transcript(transcript));
  };
  const ourFailure = (error: unknown): Ending => {
    if (signal.aborted || error instanceof RecorderFailure) throw error;
    return { kind: 'interrupted', status: 'error', reason: (error as Error).message };
  };

  const desk = new Desk(seat, monitor, new Map([...setup.pages, ...pages]));
  let ending = await converse({
    model,
    scaffold,
    desk,
    questions,
    limits,
    budget: setup.budget,
    transcript,
    save,
    signal,
  })
    .catch(ourFailure)
    .finally(() => monitor.close());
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
