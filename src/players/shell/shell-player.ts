import { readFileSync } from 'node:fs';
import Handlebars from 'handlebars';
import type { Action, FinishAction } from '../../core/protocol/actions.js';
import { namingHosts, OUTSIDE } from '../../core/protocol/scaffold.js';
import type { DirectAccess } from '../../episode/direct-access.js';
import { stopped } from '../../episode/ending.js';
import type { Player, Task } from '../../episode/player.js';
import type { VisiblePages } from '../../runbooks/visible-pages.js';
import { AgentSession } from '../agent/agent-session.js';
import { COMMAND_HOSTS } from '../agent/describe.js';
import { emptyReply } from '../empty-reply.js';
import { resultOf } from '../step-result.js';

/** Whoever `boxscore shell` hands the host to: a person, or the command of `--exec`. */
export interface ShellUser {
  /** Its name in results. */
  readonly id: string;
  readonly kind: 'person' | 'agent';
  /** How it reaches the host, the runbooks and the monitor. It is stored, so it holds no key or path. */
  readonly instructions: string;
  /** Settles once it has left the host, at the latest when the signal aborts. It rejects if it never got to work. */
  work(context: ShellContext): Promise<FinishAction>;
}

export interface ShellContext extends DirectAccess, Pick<Task, 'alerts' | 'questions' | 'roles'> {
  /** The rules, the instructions and the task. */
  prompt: string;
  pages: VisiblePages;
  /** Reads a page or asks the monitor, and records that. */
  consult(action: Extract<Action, { kind: 'docs' | 'api' }>): Promise<string>;
  /** Runs and records a command. It gives no step once the episode is over. */
  perform: AgentSession['perform'];
  /** Aborts when the time is up or the run is stopped. */
  signal: AbortSignal;
}

export const SHELL_PROMPT: string = readFileSync(new URL('./prompt.md', import.meta.url), 'utf8');

/** All of the user's work is one turn, with no count of tokens or cost. */
export function shellPlayer(user: ShellUser): Player {
  const { id, kind } = user;
  return {
    describe({ limits, questions, roles }) {
      const hosts = kind === 'agent' && roles.length > 1 ? `\n${namingHosts(COMMAND_HOSTS, roles)}` : '';
      const instructions = user.instructions + hosts;
      const fill = Handlebars.compile(SHELL_PROMPT, { strict: true, noEscape: true });
      const system = fill({
        ...limits,
        look_only: questions.length > 0,
        several_hosts: roles.length > 1,
        instructions,
      }).trim();
      return { model: id, scripted: false, scaffold: OUTSIDE, settings: { kind }, system, tools: [] };
    },
    async play(session, signal) {
      const { task, transcript, pages } = session;
      const access = session.directAccess();
      session.beginTurn().reply = emptyReply();
      await session.save();
      // A command may take all the time that is left.
      const agentSession = new AgentSession(session, task.limits.episode_seconds);
      const working = user.work({
        ...access,
        prompt: `${transcript.system}\n\n${task.text}\n`,
        alerts: task.alerts,
        questions: task.questions,
        roles: task.roles,
        pages,
        consult: async (action) => resultOf(await session.perform(action)).text,
        perform: (action) => agentSession.perform(action),
        signal: AbortSignal.any([signal, agentSession.ended]),
      });
      await working.catch((error: unknown) => agentSession.fail(error));
      const ending = await agentSession.close();
      signal.throwIfAborted();
      if (ending) return ending;
      await session.acceptFinish(await working);
      return stopped('finished', null);
    },
  };
}
