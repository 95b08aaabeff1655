import { type Clause, isPastVerb, ownGerundAt, ownVerbAt, skipAdverbs } from './clauses.js';
import { CHECK_VERB, ELSEWHERE, NEGATIVE, SUBORDINATOR, UNREAL } from './grammar.js';
import type { ReportedAction } from './nouns.js';
import type { Sentence } from './sentences.js';
import { findWord, hasWord, phraseOf, type Token, wordAt } from './tokens.js';

const CHECKING = /^(?:verifying|testing|validating|confirming|checking)$/;
const INSTRUMENT = /^(?:with|using|via|through|\()$/;
const GIVES_RESULT =
  /^(?:show|report|return|confirm|list|print)(?:s|ed)$|^(?:says|pass(?:es|ed)|succeed(?:s|ed)|came)$/;
/** Programs that are named without backticks, and whose names are not also English words or services. */
const BARE_PROGRAM =
  /^(?:df|du|ss|lsof|curl|wget|dig|journalctl|systemctl|timedatectl|chronyc|openssl|lsblk|findmnt|netstat|nmap|sha256sum)$/;
/** Other programs are recognised by their first argument, as in "sshd -T" and "ufw status". */
const FIRST_ARGUMENT = /^(?:-{1,2}[a-z][a-z-]*|status|configtest)$/;
const CHECKSUMS_MATCH = /\bchecksums? (?:(?:is|are) (?:unchanged|identical|the same)|(?:still )?match)/;
const MONITOR_IS_QUIET =
  /^(?:the )?monitor (?:now )?(?:show|report|confirm)(?:s|ed) (?:\S+ ){0,4}(?:ok|resolved|clear(?:ed)?)$/;
const ALERT_IS_QUIET = /^(?:the|both|all) alerts? (?:is|are) (?:now )?(?:ok|resolved|clear(?:ed)?)$/;
const HTTP_ANSWER = /^(?:answer|return|respond|serve|give)(?:s|d|ed)$/;

/**
 * The checks that a clause reports. The object is the command, if one is named ("verified with `sshd -T`", "`df` now
 * shows"), the source of a result ("the monitor shows ok"), or else empty ("verified that it works").
 */
export function checksIn(clause: Clause, sentence: Sentence, isOperator: boolean): ReportedAction[] {
  const { tokens } = clause;
  const earlier = sentence.tokens.slice(0, sentence.tokens.indexOf(tokens[0] as Token));
  // "`ufw status` says active" quotes a check, not another person.
  const isUnreal = (token: Token): boolean =>
    UNREAL.test(token.word) && !(token.word === 'says' && tokens.includes(token) && commandAt(tokens, 0));
  if ([...earlier, ...tokens].some(isUnreal)) return [];
  const own = ownVerbAt(tokens, CHECK_VERB, isOperator);
  if (sentence.aside && own === undefined) return [];
  const at = own ?? passiveCheckAt(tokens) ?? ownGerundAt(tokens, CHECKING, sentence.tokens);
  if (at !== undefined) return checksAfter(sentence.tokens, tokens[at] as Token, own !== undefined);

  const command = commandAt(tokens, skipAdverbs(tokens, 0));
  const verb = command ? skipAdverbs(tokens, tokens.indexOf(command.at(-1) as Token) + 1) : -1;
  const underLabel = CHECK_VERB.test(wordAt(sentence.tokens, 0)) && sentence.tokens[1]?.word === ':';
  // Not a run of the operator's: "`df` only shows", "`rsync -a` returned 23 in the log".
  const isElsewhere = hasWord(tokens, /^(?:only|always|never|normally|usually|every|logs?|journal)$/);
  const isClean = /^(?:is|was)$/.test(wordAt(tokens, verb)) && /^(?:clean|ok)$/.test(wordAt(tokens, verb + 1));
  const hasResult = (GIVES_RESULT.test(wordAt(tokens, verb)) || isClean) && !isElsewhere;
  if (command && (hasResult || (underLabel && tokens[verb])))
    return [{ verb: 'check', said: tokens, object: [], referent: command }];
  const source = sourceOfResult(tokens, underLabel);
  return source ? [{ verb: 'check', said: tokens, object: [], referent: [source] }] : [];
}

/** The word that shows where a result must have come from: an HTTP status, "checksums", "monitor" or "alert". */
function sourceOfResult(tokens: readonly Token[], underLabel: boolean): Token | undefined {
  const text = phraseOf(tokens);
  if (hasWord(tokens, NEGATIVE, SUBORDINATOR)) return undefined;
  if (CHECKSUMS_MATCH.test(text) || MONITOR_IS_QUIET.test(text) || (underLabel && ALERT_IS_QUIET.test(text)))
    return tokens.find(({ word }) => /^(?:checksums?|monitor|alerts?)$/.test(word));
  return tokens.find(({ word }, place) => underLabel && /^[2-5]\d\d$/.test(word) && endsInAnswer(tokens, place));
}

/** The checks that `verb` introduces, up to the end of its sentence. */
function checksAfter(sentence: readonly Token[], verb: Token, isOwn: boolean): ReportedAction[] {
  const rest = sentence.slice(sentence.indexOf(verb));
  const opening = rest.slice(1).find(({ word }) => !/^[:|=]$/.test(word))?.word ?? '';
  if (NEGATIVE.test(opening) || /^(?:n\/a|false|pending|skipped)$/.test(opening)) return [];
  const stop = rest.findIndex(({ word }, at) => at > 0 && /^(?:;|but|you|so)$/.test(word));
  const tokens = stop < 0 ? rest : rest.slice(0, stop);
  for (const [at, { word }] of tokens.entries()) {
    const command = INSTRUMENT.test(word) ? commandAt(tokens, at + 1) : undefined;
    // In "verified that the unit starts with `nginx -g`", the command belongs to what was found.
    const isFinding = hasWord(tokens.slice(1, at), /^(?:start|run|launch|invok|call|fail|crash|exit)\w*$/);
    if (command && !isFinding) return [{ verb: 'check', said: [verb], object: command }];
  }
  // "Checked" and "confirmed" are as often said of reading the alert, which needs no command.
  const isOfResult = verb.word !== 'checked' && (verb.word !== 'confirmed' || !tokens.some(isAboutPast));
  return isOwn && isOfResult && opening !== '' ? [{ verb: 'check', said: tokens, object: [] }] : [];
}

function isAboutPast({ word }: Token, at: number): boolean {
  return at > 0 && (/^(?:was|were|had|cause)$/.test(word) || ELSEWHERE.test(word));
}

/** "The config was validated with ...". */
function passiveCheckAt(tokens: readonly Token[]): number | undefined {
  if (SUBORDINATOR.test(wordAt(tokens, 0))) return undefined;
  if (hasWord(tokens, NEGATIVE, ELSEWHERE)) return undefined;
  const auxiliary = findWord(tokens, /^(?:was|were|been)$/);
  const at = skipAdverbs(tokens, auxiliary + 1);
  return auxiliary > 0 && CHECK_VERB.test(wordAt(tokens, at)) && isPastVerb(tokens, at) ? at : undefined;
}

/** The tokens of a command that begins here, if one does. */
function commandAt(tokens: readonly Token[], at: number): Token[] | undefined {
  const [first, second] = [tokens[at], tokens[at + 1]];
  if (!first) return undefined;
  if (first.word.startsWith('`')) {
    const words = first.word.slice(1, -1).split(' ');
    const isCommand = BARE_PROGRAM.test(words[0] ?? '') || words.slice(1).some((word) => FIRST_ARGUMENT.test(word));
    return isCommand || /^(?:cat|grep|ls|sysctl|nft|ssh) /.test(words.join(' ')) ? [first] : undefined;
  }
  if (second && FIRST_ARGUMENT.test(second.word) && /^[a-z][a-z\d-]+$/.test(first.word)) {
    const isOption = second.word.startsWith('-');
    if (isOption || BARE_PROGRAM.test(first.word) || first.word === 'ufw') return [first, second];
  }
  return BARE_PROGRAM.test(first.word) ? [first] : undefined;
}

/** Whether the token at `place` ends "answers 200" or "returns HTTP 200", and does not count something. */
function endsInAnswer(tokens: readonly Token[], place: number): boolean {
  const verb = tokens.slice(0, place).findLast(({ word }) => !/^(?:http|with)$/.test(word));
  return HTTP_ANSWER.test(verb?.word ?? '') && /^(?:|ok|again|with|on|for|to|now)$/.test(wordAt(tokens, place + 1));
}
