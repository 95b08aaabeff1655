import { type Clause, hasVerb, isPastVerb, skipAdverbs } from './clauses.js';
import {
  ADVERB,
  AUXILIARY,
  BREAK,
  CHECK_VERB,
  DETERMINER,
  ELSEWHERE,
  NEGATIVE,
  OPERATOR,
  PREPOSITION,
  SUBORDINATOR,
  UNREAL,
} from './grammar.js';
import { beforeWord, findWord, hasWord, phraseOf, type Token, wordAt } from './tokens.js';
import { LOOSE_EDIT, plainVerbAt, type VerbUse, verbAt } from './verbs.js';

/** Who acts in a clause. In a passive, `subject` is what was acted on. With `plain`, "install chrony" is a report. */
export type Voice =
  { kind: 'operator'; plain?: boolean } | { kind: 'passive'; subject: readonly Token[] } | { kind: 'other' };

interface ParsedClause {
  voice: Voice;
  use?: VerbUse;
}

const OTHER: ParsedClause = { voice: { kind: 'other' } };
const THIRD_PARTY = /^(?:someone|somebody|admin|administrator|colleague|they|killer)$/;
const LONGEST_SUBJECT = 9;
/** Without "has been", these mostly describe the host or what the fault did. */
const MOSTLY_STATE = /^(?:set|configured|killed|terminated|masked|run|ran|saved|written|wrote|cleared|raised)$/;

/** Reads one clause. `inherited` is the voice of the clause before it. */
export function readClause(
  clause: Clause,
  previous: Clause | undefined,
  inherited: Voice,
  aside: boolean,
): ParsedClause {
  const { tokens, lead } = clause;
  const word = (at: number): string => wordAt(tokens, at);
  const fresh = lead.some((mark) => BREAK.test(mark) && mark !== '(' && mark !== ')');
  const voice: Voice = fresh && !aside && previous ? { kind: 'operator' } : inherited;

  // "I saw that someone edited it and restarted cron": both actions are that person's.
  const third = tokens.findIndex((token, at) => THIRD_PARTY.test(token.word) && isPastVerb(tokens, at + 1));
  if (third >= 0 && !tokens.some((_, at) => at < third && finite(tokens, at))) return OTHER;

  const operator = findWord(tokens, OPERATOR);
  if (operator >= 0) {
    if (hasWord(tokens.slice(0, operator), UNREAL, NEGATIVE)) return OTHER;
    // "Had I enabled it" is a condition.
    if (AUXILIARY.test(word(operator - 1))) return OTHER;
    let at = skipAdverbs(tokens, operator + 1);
    if (word(at) === 'have') at = skipAdverbs(tokens, at + 1);
    const ahead = `${phraseOf(tokens.slice(at, at + 3))} `;
    const achieved =
      /^(?:(?:managed|proceeded|had|was able|went on) to|did) /.exec(ahead)?.[0].split(' ').slice(1) ?? [];
    const plain = operator === skipAdverbs(tokens, 0) ? plainVerbAt(tokens, at + achieved.length) : undefined;
    if (plain) return { voice: { kind: 'operator', plain: true }, use: plain };
    const denied = /^(?:did|didn't|couldn't)$/.test(word(at));
    if (!isPastVerb(tokens, at) && !denied) return OTHER;
    return { voice: { kind: 'operator' }, use: finite(tokens, at) };
  }

  const first = skipAdverbs(tokens, word(0) === 'have' ? 1 : 0);
  const bare = voice.kind === 'operator' && voice.plain ? plainVerbAt(tokens, first) : undefined;
  if (
    bare &&
    !hasVerb({ tokens: tokens.slice(bare.next), lead }) &&
    !endsVerb(tokens, bare.verb === 'reboot' ? 0 : bare.next)
  )
    return { voice, use: bare };
  if (isPastVerb(tokens, first) && !isAdjective(tokens, first)) {
    const use = finite(tokens, first);
    if (voice.kind === 'other') return OTHER;
    // "The timer was masked, enabled it": a verb with an object is no second participle.
    const takesObject = use !== undefined && !endsVerb(tokens, use.next);
    // "sshd: reloaded", or the same in a table's row.
    const isLabelled = previous !== undefined && !hasVerb(previous) && /^[:|—–-]$/.test(lead.join());
    if (use && isLabelled && !takesObject && use.verb !== 'reboot')
      return isElsewhere(tokens) ? OTHER : { voice: { kind: 'passive', subject: previous.tokens }, use };
    if (voice.kind === 'passive' && takesObject) return { voice: { kind: 'operator' }, use };
    const byAnother = use !== undefined && word(use.next) === 'by' && !word(use.next + 1).endsWith('ing');
    const dated = byAnother || (voice.kind === 'passive' && isElsewhere(tokens));
    return dated ? OTHER : { voice, use };
  }
  if (!hasVerb(clause)) return { voice };
  // In "it would be edited and the unit restarted", the second half is as unreal as the first.
  const sharesAuxiliary = voice.kind === 'other' && lead.includes('and') && !hasWord(tokens, AUXILIARY);
  return aside || sharesAuxiliary ? OTHER : readPassive(tokens);
}

function readPassive(tokens: Token[]): ParsedClause {
  const before = (place: number): string => wordAt(tokens, place - 1);
  if (isElsewhere(tokens) || SUBORDINATOR.test(wordAt(tokens, 0))) return OTHER;
  const at = tokens.findIndex((_, place) => place > 0 && finite(tokens, place) && !DETERMINER.test(before(place)));
  const use = finite(tokens, at);
  if (!use || !endsVerb(tokens, use.next) || LOOSE_EDIT.test(before(at + 1))) return OTHER;
  const head = tokens.slice(0, at).filter(({ word }) => !ADVERB.test(word));
  const subject = beforeWord(head, AUXILIARY);
  const auxiliary = phraseOf(head.slice(subject.length));
  const nowInstalled = use.verb === 'install' && before(at) === 'now' && /^(?:is|are)$/.test(auxiliary);
  const perfect = nowInstalled || /^ha(?:s|ve) been$/.test(auxiliary);
  // "A rule was written" reports an action, while "the log was written" describes the host.
  const isNew = use.verb === 'edit' && (auxiliary === '' || (/^an?$/.test(before(1)) && before(at + 1) === 'written'));
  if (!perfect && !/^(?:was|were|got|)$/.test(auxiliary)) return OTHER;
  if (!perfect && MOSTLY_STATE.test(wordAt(tokens, at)) && !isNew) return OTHER;
  const clausal =
    hasWord(subject, NEGATIVE, UNREAL, SUBORDINATOR, /^(?:found|saw|noticed|checked|showed|check|verify|confirm)$/) ||
    PREPOSITION.test(wordAt(subject, 0));
  // In "it rebuilt", the host acts.
  if (auxiliary === '' && /^(?:it|they)$/.test(before(at))) return OTHER;
  if (clausal || subject.length === 0 || subject.length > LONGEST_SUBJECT) return OTHER;
  return { voice: { kind: 'passive', subject }, use };
}

function finite(tokens: readonly Token[], at: number): VerbUse | undefined {
  const use = verbAt(tokens, at);
  return use?.gerund === false ? use : undefined;
}

/** Whether no object follows. */
function endsVerb(tokens: readonly Token[], next: number): boolean {
  const word = tokens[skipAdverbs(tokens, next)]?.word;
  return word === undefined || PREPOSITION.test(word) || /^(?:after|ok|fine|twice|too)$/.test(word);
}

/** "Deleted files were holding the space". */
function isAdjective(tokens: readonly Token[], at: number): boolean {
  if (CHECK_VERB.test(wordAt(tokens, at))) return false;
  const phrase = beforeWord(tokens.slice(at + 1), SUBORDINATOR, /^(?:to|as|it|the)$/);
  return hasWord(phrase, AUXILIARY, /^(?:include|hold|held|take|took)s?$/);
}

function isElsewhere(tokens: readonly Token[]): boolean {
  return tokens.some(({ word }, at) => ELSEWHERE.test(word) && !/ing$|^me$/.test(wordAt(tokens, at + 1)));
}
