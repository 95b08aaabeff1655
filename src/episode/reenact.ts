import type { CommandResult, HostPool } from '../hosts/host.js';
import type { Evidence } from '../records/evidence.js';
import type { Grade } from '../records/grade.js';
import type { ReplayStep } from '../records/replay.js';
import { type Limits, stepsOf, type Transcript } from '../records/transcript.js';
import type { Variant } from '../scenarios/variant.js';
import { gradeEvidence } from '../verifiers/grade.js';
import { MAX_OUTPUT_BYTES } from './limits.js';
import { type Stage, withStage } from './stage.js';

interface RecordedCommand extends Pick<ReplayStep, 'action' | 'command' | 'originallyEnded'> {
  seconds: number;
}

interface Reenactment {
  pool: HostPool;
  variant: Variant;
  commands: readonly RecordedCommand[];
  answers?: Evidence['answers'];
  signal: AbortSignal;
  log?: (text: string) => void;
}

/** Runs each command once, in order, and judges the settled host after it. It stops early if the host is lost. */
export function reenact(setup: Reenactment): Promise<{ steps: ReplayStep[]; end: Grade }> {
  const { pool, variant, commands, signal, log } = setup;
  log?.('Preparing the host.');
  return withStage(pool, variant, signal, async (stage) => {
    const { seat, problems } = stage;
    if (problems.length > 0) throw new Error(`The host was not armed as planned: ${problems.join('; ')}`);
    stage.observer.answers = setup.answers ?? {};
    const steps: ReplayStep[] = [];
    for (const { seconds, ...recorded } of commands) {
      if ((await seat.ready(recorded.action)) !== undefined) break;
      log?.(`[${steps.length + 1}/${commands.length}] Running and judging action ${recorded.action}.`);
      const result = await seat.run(recorded.command, recorded.action, { seconds, maxOutputBytes: MAX_OUTPUT_BYTES });
      steps.push({ ...recorded, ended: endingOf(result), grade: await gradeNow(stage, signal) });
    }
    const last = steps.length === commands.length ? steps.at(-1) : undefined;
    return { steps, end: last?.grade ?? (await gradeNow(stage, signal)) };
  });
}

/** The commands that really ran. One that was cut off gets the time that it had. */
export function recordedCommands(transcript: Transcript, limits: Limits): RecordedCommand[] {
  return stepsOf(transcript).flatMap(({ index, action, outcome, seconds }) => {
    if (action.kind !== 'run' || outcome.kind !== 'command') return [];
    return {
      action: index,
      command: action.command,
      originallyEnded: endingOf(outcome),
      seconds: Math.min(limits.command_seconds, outcome.ending === 'timed_out' ? Math.ceil(seconds) : Infinity),
    };
  });
}

/** The settled readings are not kept, so that each step is judged as if it were the last. */
async function gradeNow({ host, observer, seat }: Stage, signal: AbortSignal): Promise<Grade> {
  await seat.settled();
  const settled = await observer.readSettled('after');
  signal.throwIfAborted();
  const { state, cause = 'the virtual machine crashed' } = host.power();
  if (state === 'crashed') throw new Error(`The replay broke off: ${cause}. Replay the episode again.`);
  const evidence = observer.evidence();
  return gradeEvidence({ ...evidence, readings: [...evidence.readings, ...settled] });
}

function endingOf({ ending, exit }: CommandResult): string {
  return ending === 'exited' ? `exit ${exit}` : ending.replace('_', ' ');
}
