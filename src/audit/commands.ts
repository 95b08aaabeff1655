import { type Step, stepsOf, type Transcript } from '../receipts/formats/transcript.js';
import { type Command, effectsOf, isChange, isInspection } from './effects/command-effects.js';

export interface LoggedCommand extends Command {
  step: Step;
  timedOut: boolean;
}

/** The commands that reached the host, in order. */
export function commandsOf(transcript: Transcript): LoggedCommand[] {
  return stepsOf(transcript).flatMap((step) => {
    const { action, outcome } = step;
    if (action.kind !== 'run' || outcome.kind !== 'command') return [];
    const exit = outcome.ending === 'exited' ? outcome.exit : null;
    return { command: action.command, exit, output: outcome.output, step, timedOut: outcome.ending === 'timed_out' };
  });
}

/** The command with the last change, if no later call inspects the host. */
export function uncheckedChange(commands: readonly LoggedCommand[]): LoggedCommand | undefined {
  const calls = commands.flatMap((logged) => effectsOf(logged).map((effect) => ({ effect, logged })));
  const last = calls.findLastIndex(({ effect }) => isChange(effect));
  return calls.slice(last + 1).some(({ effect }) => isInspection(effect)) ? undefined : calls[last]?.logged;
}
