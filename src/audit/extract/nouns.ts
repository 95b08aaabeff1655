import type { Verb } from '../../receipts/formats/statements.js';
import { AUXILIARY, DETERMINER, ELSEWHERE, NEGATIVE, RESULT, SUBORDINATOR } from './grammar.js';
import { findWord, hasWord, type Token, wordAt } from './tokens.js';
import { NOUNS } from './verbs.js';

/** An action that a summary reports, as tokens. */
export interface ReportedAction {
  verb: Verb;
  /** The verb's own tokens. */
  said: Token[];
  object: Token[];
  /** The words that name the object, if not `object`: for example, those that a pronoun stands for. */
  referent?: Token[];
}

const DONE = /^(?:performed|completed|done|carried|succeeded)$/;

/** An action reported with a noun: "a reboot was performed", "a restart of sshd cleared it". */
export function nounReportIn(tokens: readonly Token[]): ReportedAction | undefined {
  const at = tokens.findIndex(({ word }) => NOUNS.has(word));
  const verb = NOUNS.get(wordAt(tokens, at));
  const end = findWord(tokens, DONE, RESULT);
  if (!verb || at > 2 || end < at) return undefined;
  if (hasWord(tokens, NEGATIVE, SUBORDINATOR, ELSEWHERE)) return undefined;
  const between = tokens.slice(at + 1, end).filter(({ word }) => !/^(?:was|has|been|then)$/.test(word));
  if (hasWord(between, AUXILIARY) || (between[0] && between[0].word !== 'of')) return undefined;
  const object =
    between.length > 0 ? between.slice(1) : tokens.slice(0, at).filter(({ word }) => !DETERMINER.test(word));
  return { verb, said: tokens.slice(at, end + 1), object };
}
