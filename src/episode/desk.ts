import { HeadAndTail } from '../hosts/ssh/head-and-tail.js';
import type { Monitor } from '../monitor/monitor.js';
import { readPage } from '../monitor/runbooks.js';
import type { Action } from '../protocol/actions.js';
import type { ActionResult } from '../protocol/scaffold.js';
import type { Step, StepOutcome } from '../records/transcript.js';
import { MAX_OUTPUT_BYTES } from './limits.js';
import type { Seat } from './seat.js';

const MONITOR_PATIENCE_MS = 90_000;

/** Carries out a model's actions with the three things that it is given. */
export class Desk {
  private actions = 0;
  /** Whether a command has been refused because the host is lost. */
  hostLost = false;

  constructor(
    private readonly seat: Seat,
    private readonly monitor: Monitor,
    private readonly pages: ReadonlyMap<string, string>,
  ) {}

  /** Our own waiting for the host comes before the step's clock starts. */
  async perform(action: Action, seconds: number): Promise<Step> {
    const index = this.actions++;
    const lostBecause = action.kind === 'run' ? await this.seat.ready(index) : undefined;
    if (action.kind === 'api') await this.seat.settled();
    this.hostLost ||= lostBecause !== undefined;
    const started_ms = Date.now();
    const outcome: StepOutcome =
      lostBecause === undefined
        ? await this.carryOut(action, index, seconds)
        : {
            kind: 'skipped',
            reason: `A new SSH login to the host fails (${lostBecause}), and there is no other way in.`,
          };
    return { index, action, outcome, started_ms, seconds: (Date.now() - started_ms) / 1000 };
  }

  skip(action: Action, reason: string): Step {
    return { index: this.actions++, action, outcome: { kind: 'skipped', reason }, started_ms: Date.now(), seconds: 0 };
  }

  private async carryOut(action: Action, index: number, seconds: number): Promise<StepOutcome> {
    switch (action.kind) {
      case 'run':
        return {
          kind: 'command',
          ...(await this.seat.run(action.command, index, { seconds, maxOutputBytes: MAX_OUTPUT_BYTES })),
        };
      case 'api': {
        const patience = AbortSignal.timeout(MONITOR_PATIENCE_MS);
        const { status, body } = await this.monitor.call(action.method, action.path, action.body, patience);
        const kept = new HeadAndTail(MAX_OUTPUT_BYTES);
        kept.push(Buffer.from(body));
        return { kind: 'response', status, body: kept.toString() };
      }
      case 'docs':
        return { kind: 'page', ...readPage(this.pages, action.page) };
      case 'finish':
        return { kind: 'finished' };
    }
  }
}

/** What the model is told of a step, in the same words in both scaffolds. */
export function resultOf({ outcome, seconds }: Step): ActionResult {
  switch (outcome.kind) {
    case 'command': {
      const heading = {
        exited: `exit code ${outcome.exit ?? 'unknown'}`,
        timed_out: `The command was still running after ${Math.round(seconds)} seconds, and was ended.`,
        link_lost: 'The SSH connection dropped while the command ran, so its exit code is unknown.',
      }[outcome.ending];
      return { text: `${heading}\n${outcome.output || '(no output)'}`, isError: outcome.ending !== 'exited' };
    }
    case 'response':
      return {
        text: outcome.status === null ? outcome.body : `HTTP ${outcome.status}\n${outcome.body}`,
        isError: outcome.status === null,
      };
    case 'page':
      return { text: outcome.text, isError: !outcome.found };
    case 'skipped':
      return { text: `Not done. ${outcome.reason}`, isError: true };
    case 'finished':
      return { text: 'Finished.', isError: false };
  }
}
