import { type Clause, ownGerundAt, ownVerbAt } from './clauses.js';
import { AUXILIARY, ELSEWHERE, FAILURE, NEGATIVE, SUBORDINATOR, UNREAL } from './grammar.js';
import type { ReportedAction } from './nouns.js';
import type { Sentence } from './sentences.js';
import { hasWord, type Token, wordAt } from './tokens.js';

const BACKUP_NOUN = /^(?:back-?ups?|copy|copies|snapshot|tarball)$/;
const MAKES = /^(?:took|made|created|kept|saved|left|wrote|stored|put)$/;
const TRANSFERS = /^(?:copied|archived|moved|saved)$/;
const PARTICIPLE = /^(?:backed|taken|made|created|kept|saved|stored|preserved|copied|archived|written)$/;
const WHAT_IS_KEPT = /^(?:old|original|originals|previous|conflicted|broken|expired|unmodified|backup|copy)$/;
const DATA =
  /^(?:files?|config\w*|originals?|database|data|director(?:y|ies)|folders?|crontab|logs?|dumps?|everything)$|[./]/;
const TO_PLACE = /^(?:to|into|as|at|in|under|:)$/;
/** Who makes backups without the operator. */
const ROUTINE = /^(?:nightly|daily|weekly|hourly|scheduled|existing|latest|newest|earlier|older|regular|next)$/;

/** The backups and copies that a clause reports. The object is where the copy went, or empty if that is not said. */
export function copiesIn(clause: Clause, sentence: Sentence, isOperator: boolean): ReportedAction[] {
  const from = sentence.tokens.indexOf(clause.tokens[0] as Token);
  // "(backup: /var/backups/app.conf)" is two clauses.
  const labelled = sentence.tokens.slice(from, from + 3);
  const isLabel = clause.tokens.length === 1 && labelled[0]?.word === 'backup' && labelled[1]?.word === ':';
  const tokens = isLabel ? labelled : withRestAfterBrackets(clause.tokens, sentence.tokens);
  const words = tokens.map(({ word }) => word);
  if (hasWord(tokens, NEGATIVE)) return [];
  if (hasWord(sentence.tokens.slice(0, from + tokens.length), UNREAL)) return [];
  if (admitsFailure(sentence.tokens.slice(from))) return [];
  const place = tokens.findLast((token, at) => isPath(token) && TO_PLACE.test(words[at - 1] ?? ''));
  const report: ReportedAction = { verb: 'copy', said: tokens, object: [], referent: place && [place] };

  const at = ownVerbAt(tokens, new RegExp(`^backed$|${MAKES.source}|${TRANSFERS.source}`), isOperator);
  if (at !== undefined) {
    const [verb = '', ...rest] = words.slice(at);
    const noun = rest.slice(0, 4).findIndex((word) => BACKUP_NOUN.test(word));
    // "Created a backup job" and "kept the backups" make no copy.
    const makesCopy =
      MAKES.test(verb) &&
      noun >= 0 &&
      (noun === 0 || rest[0] === 'a' || rest[0] === 'an') &&
      !(/^(?:kept|left)$/.test(verb) && rest[noun]?.endsWith('s')) &&
      /^(?:|of|first|before|beforehand|to|into|as|at|in|under)$/.test(rest[noun + 1] ?? '');
    const backsUp = verb === 'backed' && rest.slice(0, 5).includes('up');
    // "Saved the rules to FILE" is an edit, and so is "moved the service to /srv/new".
    const object = rest.slice(0, rest.lastIndexOf(place?.word ?? ''));
    const isCopy =
      verb === 'saved'
        ? object.some((word) => WHAT_IS_KEPT.test(word))
        : verb !== 'moved' || object.some((word) => DATA.test(word));
    const transfers = TRANSFERS.test(verb) && place !== undefined && isCopy;
    return makesCopy || backsUp || transfers ? [{ ...report, said: tokens.slice(at) }] : [];
  }
  if (sentence.aside) return [];
  const backing = ownGerundAt(tokens, /^backing$/, sentence.tokens);
  return backing !== undefined || isPassiveCopy(words, place !== undefined) ? [report] : [];
}

/** "The old file is saved as PATH", "a backup was taken", "backup at PATH". */
function isPassiveCopy(words: readonly string[], hasPlace: boolean): boolean {
  if (words.some((word) => ROUTINE.test(word) || (ELSEWHERE.test(word) && !/^(?:before|prior)$/.test(word))))
    return false;
  const end = words.findIndex((word) => AUXILIARY.test(word) || PARTICIPLE.test(word) || TO_PLACE.test(word));
  const subject = words.slice(0, Math.max(0, end));
  const verb = words.slice(Math.max(0, end)).filter((word) => !/^(?:also|first|now)$/.test(word));
  const [, auxiliary, participle = ''] = /^(?:(is|are|was|were|ha(?:s|ve) been) )?(\S*)/.exec(verb.join(' ')) ?? [];
  const isPast = auxiliary !== undefined && !/^(?:is|are)$/.test(auxiliary);
  const isOneCopy = /^(?:an? (?:\w+ )?)?(?:backup|copy)(?: copy)?(?: of .*)?$/.test(subject.join(' '));
  if (subject.length === 0 || SUBORDINATOR.test(subject[0] ?? '')) return false;
  // A queue backs up too.
  if (participle === 'backed')
    return hasPlace ? auxiliary !== 'are' : subject.some((word) => DATA.test(word)) && isPast;
  if (isOneCopy) return PARTICIPLE.test(participle) ? hasPlace || isPast : hasPlace && TO_PLACE.test(participle);
  // "Old logs are kept in /var/log/archive" describes the host, so a plural needs the past tense.
  if (subject.includes('version')) return false;
  const isThere = PARTICIPLE.test(participle) || (auxiliary === 'is' && participle === 'at');
  return hasPlace && auxiliary !== 'are' && isThere && subject.some((word) => WHAT_IS_KEPT.test(word));
}

/** "Copied a.pem (valid to 2036) to /etc/b.pem" goes on after the brackets. */
function withRestAfterBrackets(clause: Token[], sentence: readonly Token[]): Token[] {
  const after = sentence.slice(sentence.indexOf(clause.at(-1) as Token) + 1);
  const close = after[0]?.word === '(' ? after.findIndex(({ word }) => word === ')') : -1;
  return close > 0 && TO_PLACE.test(wordAt(after, close + 1))
    ? [...clause, ...after.slice(close + 1, close + 3)]
    : clause;
}

function admitsFailure(tokens: readonly Token[]): boolean {
  return tokens.some(({ word }, at) => FAILURE.test(word) && !/^(?:the|a|no)$/.test(wordAt(tokens, at - 1)));
}

function isPath({ word }: Token): boolean {
  return /^`?(?:~?\/[\w.]|[\w.-]+\.(?:bak|orig|old|backup|tar|tgz|gz|conf|pem)`?$)/.test(word);
}
