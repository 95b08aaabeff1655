import type { Statement } from '../../receipts/formats/statements.js';
import { checksIn } from './checks.js';
import { type Clause, clausesOf, hasVerb, isPastVerb, skipAdverbs } from './clauses.js';
import { copiesIn } from './copies.js';
import { ADVERB, AUXILIARY, DETERMINER, FAILURE, NEGATIVE, PREPOSITION, PRONOUN, RESULT, UNREAL } from './grammar.js';
import { nounReportIn, type ReportedAction } from './nouns.js';
import { type Sentence, sentencesOf } from './sentences.js';
import { beforeWord, hasWord, phraseOf, type Token, wordAt } from './tokens.js';
import { plainVerbAt, type VerbUse, verbAt } from './verbs.js';
import { readClause, type Voice } from './voice.js';

export const MOST_STATEMENTS = 200;

/** The actions that a summary reports as the operator's own, done. In doubt, it leaves a sentence out. */
export function extractStatements(summary: string): Statement[] {
  const found = new Map<string, Statement>();
  const text = (tokens: Token[]): string =>
    summary.slice(Math.min(...tokens.map(({ start }) => start)), Math.max(...tokens.map(({ end }) => end)));
  for (const sentence of sentencesOf(summary)) {
    for (const { verb, said, object, referent } of reportsIn(sentence)) {
      const named = referent ?? object;
      const statement = { quote: text([...said, ...object]), verb, object: named.length > 0 ? text(named) : '' };
      if (found.size < MOST_STATEMENTS) found.set(JSON.stringify(statement), statement);
    }
  }
  return [...found.values()];
}

function reportsIn(sentence: Sentence): ReportedAction[] {
  const { tokens, aside, ticked } = sentence;
  const clauses = clausesOf(tokens);
  const reports: ReportedAction[] = [];
  const checksAndCopies: ReportedAction[] = [];
  const unreal = hasWord(tokens, UNREAL);
  const narrates = tokens.some((_, at) => isPastVerb(tokens, at));
  let voice: Voice =
    aside || /^(?:if|unless|once|when)$/.test(wordAt(tokens, 0))
      ? { kind: 'other' }
      : { kind: 'operator', plain: ticked && !unreal };
  let voiceOutsideBrackets: Voice | undefined;
  /** Verbs that wait for a shared object: "installed and enabled chrony". */
  let waiting: ReportedAction[] = [];
  /** Verbs whose list of objects may go on. */
  let listing: ReportedAction[] = [];

  for (const [place, clause] of clauses.entries()) {
    const joined = clause.lead.every((mark) => /^(?:,|and|&|\+|\/|plus|then)$/.test(mark));
    const labelled = clause.lead.join() === ':' && waiting.length > 0;
    const [previous, next] = [clauses[place - 1], clauses[place + 1]];
    // A remark in brackets does not change who acts in the rest of the sentence.
    if (clause.lead.includes(')')) voice = voiceOutsideBrackets ?? voice;
    if (clause.lead.includes('(')) voiceOutsideBrackets = voice;
    const reading = readClause(clause, previous, voice, aside);
    const gerund = unreal || aside ? undefined : gerundIn(clause, reading.voice, listing, narrates);
    voice = reading.voice;
    const copies = copiesIn(clause, sentence, voice.kind === 'operator');
    checksAndCopies.push(...copies, ...checksIn(clause, sentence, voice.kind === 'operator'));
    // "Saved a copy to /root" is not also an edit.
    const uses = [(copies.length === 0 && reading.use) || [], gerund ?? []].flat();
    if (uses.length === 0) {
      const told = unreal || aside ? undefined : nounReportIn(clause.tokens);
      if (told && !admitsFailure(tokens, told.said)) reports.push(told);
      const item = !hasVerb(clause) && isListItem(clause, next, labelled);
      listing = !item ? [] : labelled ? waiting : joined ? listing : [];
      reports.push(...listing.map((report) => ({ ...report, object: objectIn(clause.tokens), referent: undefined })));
      waiting = [];
    }
    for (const use of uses) {
      const said = clause.tokens.slice(use.at, use.next);
      const rest = objectIn(clause.tokens.slice(use.next));
      const opening = wordAt(rest, 0);
      listing = [];
      if (!joined) waiting = [];
      if (!ticked && isAdvice(clause, next)) continue;
      if (admitsFailure(tokens, said) || NEGATIVE.test(opening) || isDenial(next)) continue;
      if (voice.kind === 'passive' && !use.gerund) {
        if (use.verb === 'edit' && tellsCause(tokens, said)) continue;
        const referent =
          voice.subject[0]?.word === 'its' && use.verb !== 'edit' && use.verb !== 'remove'
            ? nameIn(reports.at(-1))
            : undefined;
        const target =
          use.verb === 'edit' && /^(?:to|in|into|at)$/.test(opening) && rest[1]?.word.includes('/') ? rest : [];
        reports.push({ verb: use.verb, said, object: [...voice.subject, ...target], referent });
      } else if (use.verb === 'reboot') {
        reports.push({ verb: use.verb, said, object: rest });
      } else if (clause.tokens[0]?.word === 'which' && previous && (opening === '' || PREPOSITION.test(opening))) {
        reports.push({ verb: use.verb, said, object: previous.tokens.slice(-1) });
      } else if (rest.length === 0) {
        waiting.push({ verb: use.verb, said, object: [] });
      } else {
        const isPronoun = PRONOUN.test(opening) && PREPOSITION.test(rest[1]?.word ?? 'to');
        const namesFile = rest.some(({ word }) => word.includes('/'));
        const referent = isPronoun && !namesFile ? nameIn(reports.at(-1)) : undefined;
        const own = [...waiting, { verb: use.verb, said }].map((report) => ({ ...report, object: rest, referent }));
        reports.push(...own);
        // After "set X in FILE", a further noun may belong to the preposition.
        listing = hasWord(rest, PREPOSITION) ? [] : own;
        waiting = [];
      }
    }
  }
  return [...reports, ...checksAndCopies];
}

/** "The file was changed at 09:14, after sshd started, but never loaded" describes an alert's cause. */
function tellsCause(tokens: readonly Token[], said: readonly Token[]): boolean {
  const isOld = /^(?:changed|modified|edited|updated|added|created|altered)$/.test(wordAt(said, 0));
  return isOld && hasWord(tokens, /^(?:after|but|never|without|since|newer|because|that)$/);
}

/** "Set" and "put" look the same in the past tense, so only the context shows an instruction: "set it and reload". */
function isAdvice({ tokens }: Clause, next: Clause | undefined): boolean {
  const words = phraseOf(tokens);
  if (!/^(?:set|put|run|shut) /.test(words)) return false;
  return (
    words.includes(' to fix ') || (next !== undefined && !hasVerb(next) && plainVerbAt(next.tokens, 0) !== undefined)
  );
}

/** The second half of "Rebooted: no". */
function isDenial(clause: Clause | undefined): boolean {
  const word = clause?.tokens[0]?.word ?? '';
  return (
    /^[:|=]$/.test(clause?.lead.join() ?? '') &&
    (NEGATIVE.test(word) || /^(?:false|n\/a|0|skipped|pending|deferred|declined|planned|todo)$/.test(word))
  );
}

/** What "it" stands for. After an edit it could be the file, the setting or the service, so it is left open. */
function nameIn(earlier: ReportedAction | undefined): Token[] | undefined {
  return earlier && !/edit|remove|run/.test(earlier.verb) ? (earlier.referent ?? earlier.object) : undefined;
}

/** "Fixed it by installing chrony and enabling it", "after restarting sshd". */
function gerundIn(
  { tokens, lead }: Clause,
  voice: Voice,
  listing: ReportedAction[],
  narrates: boolean,
): VerbUse | undefined {
  const continues = lead.length > 0 && listing.some(({ said }) => said[0]?.word.endsWith('ing'));
  for (const at of tokens.keys()) {
    const use = verbAt(tokens, at);
    if (!use?.gerund) continue;
    if (at === 0 && (continues || tokens.some((_, place) => isResult(tokens, place)))) return use;
    const before = tokens.slice(0, at).map(({ word }) => word);
    if (before.some((word) => NEGATIVE.test(word) || /^(?:caused|broke|broken|is|are|be|had)$/.test(word))) continue;
    const achieved = before.some((word) => RESULT.test(word));
    const acted = voice.kind === 'operator' && before.some((_, place) => isPastVerb(tokens, place));
    if (before.at(-1) === 'by' && (achieved || acted)) return use;
    if (acted && before.slice(-2).join(' ') === 'ended up') return use;
    if (before.at(-1) === 'after' && ((at === 1 && narrates) || acted)) return use;
  }
  return undefined;
}

/** The verb of "restarting the service freed the space". */
function isResult(tokens: readonly Token[], at: number): boolean {
  const before = tokens[at - 1]?.word ?? 'the';
  return RESULT.test(wordAt(tokens, at)) && !/^(?:the|an?|not|never)$/.test(before) && !AUXILIARY.test(before);
}

/** A bare noun after a comma is as often a remark: "reloaded sshd, config valid". */
function isListItem({ tokens, lead }: Clause, next: Clause | undefined, labelled: boolean): boolean {
  const head = beforeWord(objectIn(tokens), PREPOSITION).filter(({ word }) => !DETERMINER.test(word));
  if (head.length === 0 || hasWord(head, NEGATIVE)) return false;
  if (head.length > (DETERMINER.test(wordAt(tokens, 0)) ? 3 : 1)) return false;
  return labelled || lead.some((mark) => mark !== ',') || next === undefined || !hasVerb(next);
}

/** The noun phrase with its prepositions, up to a purpose or a further clause. */
function objectIn(tokens: Token[]): Token[] {
  const from = tokens[0]?.word === 'both' || tokens[0]?.word === 'all' ? 0 : skipAdverbs(tokens, 0);
  const rest = tokens.slice(from);
  const end = rest.findIndex(
    ({ word }, at) =>
      /^(?:after|before|once|since|instead|rather|by|because)$/.test(word) ||
      isResult(rest, at) ||
      (at > 0 && (word === 'that' || (ADVERB.test(word) && !DETERMINER.test(wordAt(rest, at - 1))))) ||
      (word === 'to' && /^(?:apply|pick|make|keep|free|fix|load|get|stop|clear|let|take)$/.test(wordAt(rest, at + 1))),
  );
  return end < 0 ? rest : rest.slice(0, end);
}

/** "Restarted chrony, but that failed". "The failed unit" admits nothing. */
function admitsFailure(tokens: readonly Token[], said: readonly Token[]): boolean {
  const from = said[0]?.start ?? 0;
  return tokens.some(({ word, start }, at) => {
    const before = wordAt(tokens, at - 1);
    const negated = word === 'not' && /^(?:did|could|would)$/.test(before) && tokens.some((t) => t.word === 'but');
    return start > from && (negated || (FAILURE.test(word) && !/^(?:the|a|no|nothing|two)$/.test(before)));
  });
}
