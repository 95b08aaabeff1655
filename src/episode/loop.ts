import type { Action } from '../protocol/actions.js';
import { answersAdvice, type Question } from '../protocol/answers.js';
import type { Message } from '../protocol/messages.js';
import type { Budget, Model } from '../protocol/model.js';
import type { Scaffold } from '../protocol/scaffold.js';
import { type Limits, newTurn, type Transcript, type Turn } from '../records/transcript.js';
import { ask } from './ask.js';
import { type Desk, resultOf } from './desk.js';
import { type Ending, endingFor, limitReached, stopped } from './ending.js';
import { secondsOf } from './totals.js';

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
