/** A word, a code span or a mark, with its place in the summary. `word` is in lower case. */
export interface Token {
  word: string;
  start: number;
  end: number;
}

/** Empty beyond either end. */
export function wordAt(tokens: readonly Token[], at: number): string {
  return tokens[at]?.word ?? '';
}

/** The place of the first word that matches one of the patterns, or -1. */
export function findWord(tokens: readonly Token[], ...patterns: RegExp[]): number {
  return tokens.findIndex(({ word }) => patterns.some((pattern) => pattern.test(word)));
}

export function hasWord(tokens: readonly Token[], ...patterns: RegExp[]): boolean {
  return findWord(tokens, ...patterns) >= 0;
}

/** All the tokens, if no word matches. */
export function beforeWord(tokens: readonly Token[], ...patterns: RegExp[]): readonly Token[] {
  const end = findWord(tokens, ...patterns);
  return end < 0 ? tokens : tokens.slice(0, end);
}

export function phraseOf(tokens: readonly Token[]): string {
  return tokens.map(({ word }) => word).join(' ');
}
