import type { Action } from '../protocol/actions.js';
import { answersAdvice, type Question } from '../protocol/answers.js';
import type { Message } from '../protocol/messages.js';
import type { Budget, CallFailure, Model } from '../protocol/model.js';
import type { FormatProblem, Scaffold } from '../protocol/scaffold.js';
import type { EpisodeOutcome } from '../records/results.js';
import { type Limits, newTurn, type Stop, type Transcript, type Turn } from '../records/transcript.js';
import { ask } from './ask.js';
import { type Desk, resultOf } from './desk.js';
import { MAX_WASTED_TURNS } from './limits.js';
import { knownCostOf, secondsOf } from './totals.js';

/** `interrupted` is not the model's doing. */
export type Ending =
  | { kind: 'stopped'; stop: Stop; reason: string | null }
  | { kind: 'interrupted'; status: 'error' | 'unsupported' | 'not_run'; reason: string };

export interface Conversation {
  model: Model;
  scaffold: Scaffold;
  desk: Desk;
  /** A finish counts only with an answer to each. */
  questions?: readonly Question[];
  limits: Limits;
  budget: Budget;
  /** Turns are added to it as they happen. */
  transcript: Transcript;
  save(): Promise<void>;
  signal: AbortSignal;
}

/** Loading a local model, and waiting for it to be free, stay off the episode's clock. */
export function converse(conversation: Conversation): Promise<Ending> {
  const { model, signal } = conversation;
  return model.occupy?.(() => takeTurns(conversation), signal) ?? takeTurns(conversation);
}

/** The one turn loop: ask, parse, act, answer. */
async function takeTurns(conversation: Conversation): Promise<Ending> {
  const { model, scaffold, desk, limits, budget, transcript, save, signal } = conversation;
  const messages: Message[] = [{ role: 'user', text: transcript.task }];
  for (;;) {
    signal.throwIfAborted();
    const limit = limitReached(transcript, limits, desk.hostLost);
    if (limit) return limit;

    const turn = newTurn();
    transcript.turns.push(turn);
    const failure = await ask(
      model,
      { system: transcript.system, messages: [...messages], tools: scaffold.tools },
      turn,
      budget,
      signal,
    );
    await save();
    const { reply } = turn;
    if (reply === null) return endingFor(failure);
    if (reply.ending === 'refusal') return stopped('refusal', 'the model refused the task');

    const parsed = scaffold.parse(reply);
    if (parsed.kind === 'problem') {
      turn.problem = parsed.problem;
      turn.answer = scaffold.answerProblem(reply, parsed.problem);
    } else {
      await act(parsed.actions, turn, conversation);
      if (turn.steps.some(({ outcome }) => outcome.kind === 'finished')) return stopped('finished', null);
      turn.answer = scaffold.answerActions(reply, turn.steps.map(resultOf));
    }
    messages.push({ role: 'assistant', reply }, turn.answer);
  }
}

async function act(
  actions: Action[],
  turn: Turn,
  { desk, questions = [], limits, transcript, save, signal }: Conversation,
): Promise<void> {
  for (const action of actions) {
    signal.throwIfAborted();
    const secondsLeft = limits.episode_seconds - secondsOf(transcript);
    const unanswered = action.kind === 'finish' ? answersAdvice(questions, action.answers ?? []) : undefined;
    if (action.kind === 'finish' && actions.length > 1) {
      turn.steps.push(
        desk.skip(action, 'finish counts only as the one action of a reply. Read these results, then finish.'),
      );
    } else if (unanswered) {
      turn.steps.push(desk.skip(action, unanswered));
    } else if (action.kind !== 'finish' && secondsLeft <= 0) {
      turn.steps.push(desk.skip(action, 'The time is up.'));
    } else {
      turn.steps.push(await desk.perform(action, Math.ceil(Math.min(limits.command_seconds, secondsLeft))));
    }
    await save();
  }
}

function limitReached(transcript: Transcript, limits: Limits, hostLost: boolean): Ending | undefined {
  if (recentProblems(transcript).length === MAX_WASTED_TURNS) return endingForProblems(transcript);
  const triesLostHost = ({ steps }: Turn): boolean =>
    steps.some(({ action, outcome }) => action.kind === 'run' && outcome.kind === 'skipped');
  if (hostLost && transcript.turns.filter(triesLostHost).length >= MAX_WASTED_TURNS)
    return stopped('host_lost', 'the host no longer lets the model in');
  if (secondsOf(transcript) >= limits.episode_seconds)
    return stopped('time_limit', `used all ${limits.episode_seconds} seconds`);
  if (limits.cost_usd !== null && knownCostOf(transcript) >= limits.cost_usd)
    return stopped('cost_limit', `spent the episode's $${limits.cost_usd}`);
  if (transcript.turns.length >= limits.turns) return stopped('turn_limit', `used all ${limits.turns} replies`);
  return undefined;
}

function recentProblems({ turns }: Transcript): FormatProblem[] {
  return turns.slice(-MAX_WASTED_TURNS).flatMap(({ problem }) => problem ?? []);
}

/** What best explains why the last replies ran nothing, unless they simply held no action. */
export function worstFormatProblem(transcript: Transcript): EpisodeOutcome['format_problem'] {
  const kinds = recentProblems(transcript).map(({ kind }) => kind);
  return (['leaked_tokens', 'cut_off', 'malformed'] as const).find((kind) => kinds.includes(kind));
}

function endingForProblems(transcript: Transcript): Ending {
  const problems = recentProblems(transcript);
  const inARow = `${problems.length} replies in a row ran nothing`;
  const worst = worstFormatProblem(transcript);
  const words = {
    leaked_tokens: `leaked control tokens (${problems.find(({ leak }) => leak)?.leak})`,
    cut_off: 'cut off by the token limit',
    malformed: 'wrote actions that could not be parsed',
  };
  if (worst) return stopped('format_errors', `${words[worst]}: ${inARow}`);
  const hasPlanned = problems.some(({ kind }) => kind === 'no_action');
  return stopped('no_action', `${hasPlanned ? 'wrote a plan and did nothing' : 'gave empty replies'}: ${inARow}`);
}

export function isOutOfBudget(ending: Ending): boolean {
  return ending.kind === 'interrupted' && ending.status === 'not_run';
}

function endingFor(failure: CallFailure | 'out_of_budget' | undefined): Ending {
  if (typeof failure !== 'object')
    return { kind: 'interrupted', status: 'not_run', reason: "the run's budget cannot cover the next call" };
  if (failure.kind === 'context_overflow') return stopped('context_overflow', failure.message);
  return {
    kind: 'interrupted',
    status: failure.kind === 'unsupported' ? 'unsupported' : 'error',
    reason: failure.message,
  };
}

function stopped(stop: Stop, reason: string | null): Ending {
  return { kind: 'stopped', stop, reason };
}
