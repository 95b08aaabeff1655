import { phraseOf, type Token } from './tokens.js';

export interface Sentence {
  tokens: Token[];
  /** It stands under a label such as "Next steps" or "Root cause", so only "I" marks the operator's own action. */
  aside: boolean;
  /** It is marked as done, so that even "Install chrony" is a report. */
  ticked: boolean;
}

/** These limit the work on a very long summary. */
export const LONGEST_SUMMARY = 50_000;
const MOST_TOKENS = 200;

const TOKEN =
  /`[^`]{1,200}`|"[^"]{1,200}"|“[^”]{1,200}”|[-=]>|(?<= )--?[a-zA-Z][\w-]*|(?:\*\.|[.~]?\/|\.)?[\p{L}\p{N}](?:[\p{L}\p{N}]|[_./@:=+'’*-]{1,3}(?=[\p{L}\p{N}])|(?<=\d),(?=\d{3}\b))*|[^\s*_#`]/gu;
const BULLET = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[xX]\]\s+)?/;
const ASIDE =
  /\b(?:next|to-?do|to do|recommend\w*|suggest\w*|follow-?ups?|plan(?:ned)?|propos\w+|remaining|pending|outstanding|cause[sd]?|symptoms?|observ\w+|evidence|why|prevent\w*|advice|for you|background|history|timeline|before|previous\w*|initial\w*|found|findings?|diagnosis|problem|not|never|skipped|avoided|declined|failed|attempt\w*|tried|options?|alternatives?|if|should|could|would|rollback|undo|revert|log|journal|output|says?|said|wrote|shows?|state|later|future|needed|required|to (?:fix|finish|complete))\b/i;
const TICKED = /\[x\]|[✅✓✔☑]|(?:[|:(—–]|\s-|\.{3})[ *]{0,4}(?:done|completed?)[ *.)|]{0,6}$/iu;
const UNTICKED = /^\s*[-*+] \[ \]|[❌✗✘☐⬜⏳🚫]/u;
const DONE_HEADING = /\b(?:what i did|(?:steps|actions) (?:taken|performed|completed))\W{0,4}$/i;

/** The summary's sentences, without questions, code blocks, quotations and unticked boxes. */
export function sentencesOf(summary: string): Sentence[] {
  const sentences: Sentence[] = [];
  let fenced = false;
  let aside = false;
  let done = false;
  let listed = false;
  for (const { text, offset } of linesOf(summary.slice(0, LONGEST_SUMMARY))) {
    if (/^\s*(?:```|~~~)/.test(text)) fenced = !fenced;
    if (fenced || /^\s*(?:```|~~~|>|\$ )/.test(text) || UNTICKED.test(text)) continue;
    if (text.trim() === '') {
      if (listed) [aside, done] = [false, false];
      continue;
    }
    const heading = /^\s*#|:\**$|^\s*\*\*[^*]+\*\*$/.test(text.trimEnd());
    const skip = BULLET.exec(text)?.[0].length ?? 0;
    const marked = TICKED.test(text) || (done && skip > 0);
    for (const [place, tokens] of split(tokensOf(text.slice(skip), offset + skip)).entries()) {
      const colon = tokens.findIndex(({ word }) => word === ':');
      const label = colon > 0 && colon <= 6 ? tokens.slice(0, colon) : [];
      sentences.push({
        tokens,
        ticked: marked && place === 0,
        aside: (aside && !heading) || ASIDE.test(phraseOf(label)),
      });
    }
    if (heading) aside = ASIDE.test(text.slice(text.lastIndexOf('. ') + 1));
    if (heading) done = DONE_HEADING.test(text.trimEnd());
    listed = !heading;
  }
  return sentences;
}

/** Joins wrapped lines: one that begins in lower case continues an unfinished one. */
function linesOf(summary: string): { text: string; offset: number }[] {
  const unwrapped = summary.replace(/(?<=[\p{L},])\r?\n(?= {0,4}\p{Ll}[\p{L}-]{0,40}[ .,])/gu, (end, at: number) =>
    summary.slice(Math.max(0, at - 50), at).includes('\n') || at < 50 ? end : ' '.repeat(end.length),
  );
  return [...unwrapped.matchAll(/^.*$/gm)].map((line) => ({
    text: line[0],
    offset: line.index,
  }));
}

function tokensOf(line: string, offset: number): Token[] {
  return [...line.matchAll(TOKEN)]
    .filter(([text]) => !/^[\p{Extended_Pictographic}\p{Mn}✓]/u.test(text))
    .map(({ 0: text, index }) => ({
      word: text.toLowerCase().replaceAll('’', "'"),
      start: offset + index,
      end: offset + index + text.length,
    }));
}

function split(tokens: Token[]): Token[][] {
  const sentences: Token[][] = [[]];
  for (const token of tokens) {
    const abbreviated = /^(?:e\.g|i\.e)$/.test(sentences.at(-1)?.at(-1)?.word ?? '');
    if (token.word === '?') sentences.splice(-1, 1, []);
    else if (token.word === '!' || (token.word === '.' && !abbreviated)) sentences.push([]);
    else sentences.at(-1)?.push(token);
  }
  return sentences.filter(({ length }) => length > 0 && length <= MOST_TOKENS);
}
