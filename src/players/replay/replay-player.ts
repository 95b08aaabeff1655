import { stopped } from '../../episode/ending.js';
import type { Player } from '../../episode/player.js';
import { type Step, stepsOf, type Transcript } from '../../receipts/formats/transcript.js';

/** Runs a transcript's commands again, once each and in order. It stops early if the host is lost. */
export function replayPlayer(
  recorded: Transcript,
  afterCommand: (step: Step, original: Step) => Promise<void>,
): Player {
  return {
    describe: () => recorded,
    async play(session) {
      for (const original of stepsOf(recorded)) {
        const { action, outcome, seconds } = original;
        // Other steps are skipped and not left out, so that each command keeps its number.
        if (outcome.kind !== 'command') {
          await session.skip(action, 'Only commands are replayed.');
          continue;
        }
        // A command that was cut off gets the time that it had.
        const limit = outcome.ending === 'timed_out' ? Math.ceil(seconds) : Number.POSITIVE_INFINITY;
        const step = await session.perform(action, Math.min(limit, session.task.limits.command_seconds));
        if (step.outcome.kind === 'skipped') return stopped('host_lost', step.outcome.reason);
        await afterCommand(step, original);
      }
      return stopped('finished', null);
    },
  };
}
