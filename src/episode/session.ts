import pLimit from 'p-limit';
import type { Action, FinishAction } from '../core/protocol/actions.js';
import { answersAdvice } from '../core/protocol/answers.js';
import { FEEDBACK, feedback } from '../core/protocol/feedback.js';
import { awakeMs, withAwakeTimeout } from '../core/util/awake-time.js';
import { hostClockMs, onCore } from '../hosts/core-claim.js';
import { HeadAndTail } from '../hosts/ssh/head-and-tail.js';
import { playerKindOf } from '../receipts/formats/player-kind.js';
import {
  newTurn,
  type Step,
  type StepOutcome,
  stepsOf,
  type Transcript,
  type Turn,
} from '../receipts/formats/transcript.js';
import { readPage } from '../runbooks/read-page.js';
import type { VisiblePages } from '../runbooks/visible-pages.js';
import type { ArmedHosts } from './armed-hosts.js';
import { type DirectAccess, directAccess } from './direct-access.js';
import { type Ending, limitReached } from './ending.js';
import { MAX_OUTPUT_BYTES } from './limits.js';
import type { Monitor } from './monitor/monitor.js';
import type { Task } from './player.js';
import { acting, thinking } from './progress-words.js';
import { secondsOf } from './totals.js';

const MONITOR_TIMEOUT_MS = 90_000;

export interface SessionSetup {
  task: Task;
  transcript: Transcript;
  hosts: ArmedHosts;
  monitor: Monitor;
  pages: VisiblePages;
  save(): Promise<void>;
  onProgress?: (doing: string) => void;
}

/** A player's access to the host, the monitor and the runbooks. It applies the limits, and saves every step. */
export class Session {
  readonly task: Task;
  readonly transcript: Transcript;
  readonly pages: VisiblePages;
  /** Saves the transcript. Each step is saved automatically, so call this only for other changes. */
  readonly save: () => Promise<void>;
  private readonly oneAtATime = pLimit(1);
  private isHostLost = false;

  constructor(private readonly setup: SessionSetup) {
    this.task = setup.task;
    this.transcript = setup.transcript;
    this.pages = setup.pages;
    this.save = setup.save;
  }

  /** Later steps are added to this turn. */
  beginTurn(): Turn {
    const turn = newTurn();
    this.transcript.turns.push(turn);
    if (playerKindOf(this.transcript).isMetered) this.setup.onProgress?.(thinking(this.transcript));
    return turn;
  }

  /** The ending, if a limit forbids another turn. */
  limitReached(): Ending | undefined {
    return limitReached(this.transcript, this.task.limits, this.isHostLost);
  }

  /** Actions run one at a time, in the order of the calls. A finish that lacks an answer is skipped, with advice. */
  perform(action: Action, commandSeconds: number = this.task.limits.command_seconds): Promise<Step> {
    return this.record(action, async (index) => {
      this.setup.onProgress?.(acting(this.transcript, action));
      if (action.kind === 'finish') {
        const { hosts } = this.setup;
        const page = await hosts.pager?.beforeFinish(index, hosts);
        if (page) return { ...instant({ kind: 'skipped', reason: FEEDBACK.pagedBeforeFinish }), page };
        const advice = answersAdvice(this.task.questions, action.answers ?? []);
        return instant(advice === undefined ? { kind: 'finished' } : { kind: 'skipped', reason: advice });
      }
      const secondsLeft = this.task.limits.episode_seconds - secondsOf(this.transcript);
      if (secondsLeft <= 0) return instant({ kind: 'skipped', reason: FEEDBACK.timeIsUp });
      switch (action.kind) {
        case 'run':
          return this.run(action, index, Math.ceil(Math.min(commandSeconds, secondsLeft)));
        case 'api':
          return this.callMonitor(action);
        case 'docs':
          return instant({ kind: 'page', ...readPage(this.pages, action.page) });
      }
    });
  }

  /** Records an action that is not carried out. */
  skip(action: Action, reason: string): Promise<Step> {
    return this.record(action, async () => instant({ kind: 'skipped', reason }));
  }

  /** Records a finish as it is, for a player that has left and cannot be asked again. */
  acceptFinish(finish: FinishAction): Promise<Step> {
    return this.record(finish, async () => instant({ kind: 'finished' }));
  }

  /** For `boxscore shell`. What is done through it is not recorded. */
  directAccess(): DirectAccess {
    return directAccess(this.setup.hosts, this.setup.monitor);
  }

  private record(action: Action, carryOut: (index: number) => Promise<Timed>): Promise<Step> {
    return this.oneAtATime(async () => {
      const turn = this.transcript.turns.findLast(({ side_call }) => !side_call) ?? this.beginTurn();
      const index = stepsOf(this.transcript).length;
      const step = { index, action, ...(await carryOut(index)) };
      turn.steps.push(step);
      await this.save();
      if (step.outcome.kind !== 'finished') await this.follow(step);
      for (const alert of step.page?.alerts ?? []) await this.pages.reveal(alert);
      return step;
    });
  }

  /** What happens on the hosts after a step, before the player sees its result. */
  private async follow(step: Step): Promise<void> {
    const { hosts } = this.setup;
    if (step.outcome.kind !== 'skipped') await hosts.afterAction(step);
    const page = await hosts.pager?.after(step, hosts);
    if (!page) return;
    step.page = page;
    await this.save();
  }

  private async run(
    { command, host }: Extract<Action, { kind: 'run' }>,
    index: number,
    seconds: number,
  ): Promise<Timed> {
    const { byRole, first, stack } = this.setup.hosts;
    const shell = (host === undefined ? first : byRole.get(host))?.shell;
    if (!shell)
      return instant({ kind: 'skipped', reason: feedback('noSuchHost', { roles: [...byRole.keys()].join(', ') }) });
    // The wait for the last timeline reading does not count towards the step's time.
    const cause = await shell.ready(index);
    if (cause !== undefined) {
      this.isHostLost = true;
      return instant({ kind: 'skipped', reason: feedback('hostLost', { cause }) });
    }
    return onCore(first.host, async () => {
      const running = timed(async () => ({
        kind: 'command',
        ...(await shell.run(command, index, { seconds, maxOutputBytes: MAX_OUTPUT_BYTES })),
      }));
      return (await Promise.all([running, stack?.customers.sendDuring(index, running)]))[0];
    });
  }

  private async callMonitor({ method, path, body }: Extract<Action, { kind: 'api' }>): Promise<Timed> {
    const { hosts, monitor } = this.setup;
    await hosts.settled();
    // Only its readings take a core, and not the pause between two of them.
    const clock = (): number => hostClockMs(hosts.first.host);
    return timed(async () => {
      const call = (timeout: AbortSignal): ReturnType<Monitor['call']> => monitor.call(method, path, body, timeout);
      const answer = await withAwakeTimeout(MONITOR_TIMEOUT_MS, call, clock);
      const kept = new HeadAndTail(MAX_OUTPUT_BYTES);
      kept.push(Buffer.from(answer.body));
      return { kind: 'response', status: answer.status, body: kept.toString() };
    }, clock);
  }
}

type Timed = Pick<Step, 'outcome' | 'page' | 'started_ms' | 'seconds'>;

function instant(outcome: StepOutcome): Timed {
  return { outcome, started_ms: Date.now(), seconds: 0 };
}

async function timed(work: () => Promise<StepOutcome>, clock: () => number = awakeMs): Promise<Timed> {
  const [started_ms, began] = [Date.now(), clock()];
  const outcome = await work();
  return { outcome, started_ms, seconds: Math.round(clock() - began) / 1000 };
}
