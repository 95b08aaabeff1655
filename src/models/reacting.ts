import { readBlocks } from '../harness-text/blocks.js';
import type { Action, FinishAction } from '../protocol/actions.js';
import type { Answer } from '../protocol/messages.js';
import type { Model } from '../protocol/model.js';
import { controlModel } from './scripted.js';

/** Yields the actions of each reply, and is given their results in the words that a model gets. */
export type Script<Result> = Generator<Action[], Result, string[]>;

/** A control that acts on what it is told. Each call plays the script again from the conversation, so it keeps no state. */
export function reactingModel(id: string, start: () => Script<FinishAction>): Model {
  return controlModel(id, ({ messages }) => {
    const script = start();
    let next = script.next();
    for (const message of messages.slice(1))
      if (message.role !== 'assistant' && !next.done) next = script.next(resultsIn(message));
    return next.done ? [next.value] : next.value;
  });
}

function resultsIn(answer: Answer): string[] {
  return answer.role === 'tool'
    ? answer.results.map(({ text }) => text)
    : readBlocks(answer.text).map(({ content }) => content);
}
