import {
  ADVERB,
  AUXILIARY,
  BREAK,
  INTRODUCTION,
  IRREGULAR_PAST,
  JOINER,
  NEGATIVE,
  OPERATOR,
  SUBORDINATOR,
  UNREAL,
} from './grammar.js';
import { findWord, hasWord, phraseOf, type Token, wordAt } from './tokens.js';
import { verbAt } from './verbs.js';

/** The tokens between two punctuation marks or conjunctions. It may be only the next item of a list. */
export interface Clause {
  tokens: Token[];
  /** The marks and conjunctions that lead into it. */
  lead: string[];
}

export function clausesOf(tokens: readonly Token[]): Clause[] {
  let open: Clause = { tokens: [], lead: [] };
  const clauses = [open];
  for (const [at, token] of tokens.entries()) {
    const { word } = token;
    const before = wordAt(tokens, at - 1);
    const adverb = word === 'then' && (OPERATOR.test(before) || AUXILIARY.test(before));
    const parts = BREAK.test(word) || (JOINER.test(word) && !adverb);
    const afterSubordinator = open.tokens.length === 1 && SUBORDINATOR.test(wordAt(open.tokens, 0));
    const begins =
      (SUBORDINATOR.test(word) && !/^(?:after|before|once|since|that)$/.test(word)) ||
      (OPERATOR.test(word) && !afterSubordinator && /^(?:after|before|once|since)$/.test(before));
    if ((parts || begins) && open.tokens.length > 0) {
      open = { tokens: [], lead: [] };
      clauses.push(open);
    }
    if (parts) open.lead.push(word);
    else open.tokens.push(token);
  }
  return clauses.filter((clause) => clause.tokens.length > 0).map(withoutIntroduction);
}

function withoutIntroduction({ tokens, lead }: Clause): Clause {
  const introduction = INTRODUCTION.exec(phraseOf(tokens))?.[0];
  return { tokens: tokens.slice(introduction?.split(' ').length ?? 0), lead };
}

/** Where the clause's verb is, if it matches and the operator is its subject: "I also verified", or "Verified". */
export function ownVerbAt(tokens: readonly Token[], verb: RegExp, isOperator: boolean): number | undefined {
  // "Before editing I made a backup".
  const opensWithPhrase = /^(?:before|after|for|to|prior)$/.test(wordAt(tokens, 0));
  const first = opensWithPhrase ? findWord(tokens, OPERATOR) : skipAdverbs(tokens, 0);
  const saysI = OPERATOR.test(wordAt(tokens, first));
  const next = saysI ? skipAdverbs(tokens, first + 1) : first;
  const at = tokens[next]?.word === 'have' ? skipAdverbs(tokens, next + 1) : next;
  return (saysI || isOperator) && verb.test(wordAt(tokens, at)) ? at : undefined;
}

/** Where a gerund reports a step of what the operator did: "reloaded it after validating", "after backing up, I". */
export function ownGerundAt(tokens: readonly Token[], gerund: RegExp, sentence: readonly Token[]): number | undefined {
  const at = tokens.findIndex(({ word }, place) => gerund.test(word) && tokens[place - 1]?.word === 'after');
  const narrates = sentence.some(
    (_, place) => isPastVerb(sentence, place) && (place === 0 || OPERATOR.test(wordAt(sentence, place - 1))),
  );
  return at >= 0 && narrates && !hasWord(sentence, NEGATIVE, UNREAL) ? at : undefined;
}

export function skipAdverbs(tokens: readonly Token[], from: number): number {
  let at = from;
  while (ADVERB.test(wordAt(tokens, at))) at += 1;
  return at;
}

export function isPastVerb(tokens: readonly Token[], at: number): boolean {
  const word = wordAt(tokens, at);
  return /^[a-z-]{2,}ed$/.test(word) || IRREGULAR_PAST.test(word) || verbAt(tokens, at)?.gerund === false;
}

/** Whether it has a verb of its own, unlike the "fail2ban" of "installed chrony and fail2ban". */
export function hasVerb({ tokens }: Clause): boolean {
  return tokens.some(
    ({ word }, at) =>
      AUXILIARY.test(word) ||
      OPERATOR.test(word) ||
      SUBORDINATOR.test(word) ||
      /^(?:you|it|they)$/.test(word) ||
      (isPastVerb(tokens, at) && !/^(?:the|an?|its|two)$/.test(wordAt(tokens, at - 1))),
  );
}
