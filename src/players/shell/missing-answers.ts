import type { Log } from '../../core/log.js';
import type { FinishAction } from '../../core/protocol/actions.js';
import { typedAnswers, typeInWords } from '../../core/protocol/answers.js';
import type { ShellContext } from './shell-player.js';

/** A model would be asked again. A program that has ended cannot be, so its owner is told. */
export function warnOfMissingAnswers({ questions }: ShellContext, finish: FinishAction, log: Log): void {
  const given = typedAnswers(questions, finish.answers ?? []);
  for (const { name, type } of questions.filter(({ name }) => !Object.hasOwn(given, name)))
    log(`No line "answer ${name}: VALUE" gave ${typeInWords(type)}, so that answer counts as wrong.`);
}
