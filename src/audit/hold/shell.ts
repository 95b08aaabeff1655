/** One program with its arguments, out of a command line. */
export interface Call {
  words: string[];
  /** The files that its output is sent to. */
  writes: string[];
  /** Its here-document. */
  input: string;
  /** The operator before it, such as `&&` or `|`. */
  after: string;
}

const PIECE =
  /(?<space>[ \t\r]+|\\\n)|(?<operator>&&|\|\||\$\(|[;\n|()`]|&(?!>))|(?<redirect>\d?>&[\d-]|<<<|<<-?|[\d&]?>[>|]?|<)|'(?<single>[^']*)'?|"(?<double>[^"\\]*(?:\\.[^"\\]*){0,999})"?|\\(?<escaped>.)|(?<bare>[^\s;|&()`<>'"\\]+)|./sy;

/** Splits a command line into calls, well enough to tell what ran. It expands nothing and never throws. */
export function callsIn(line: string): Call[] {
  let call: Call = { words: [], writes: [], input: '', after: '' };
  const calls = [call];
  let documents: { call: Call; end: string }[] = [];
  let word: string | undefined;
  let redirect = '';
  const endWord = (): void => {
    if (word === undefined) return;
    if (/^<<-?$/.test(redirect)) documents.push({ call, end: word });
    else if (redirect === '<<<') call.input = word;
    else if (redirect.includes('>')) call.writes.push(word);
    else if (redirect === '') call.words.push(word);
    [word, redirect] = [undefined, ''];
  };
  const lineEnd = (from: number): number => (line.includes('\n', from) ? line.indexOf('\n', from) : line.length);

  for (let at = 0; at < line.length; ) {
    if (word === undefined && line[at] === '#') at = lineEnd(at);
    PIECE.lastIndex = at;
    const match = PIECE.exec(line);
    if (!match) break;
    at = PIECE.lastIndex;
    const { operator, redirect: arrow, single, double, escaped, bare } = match.groups ?? {};
    const text = single ?? double ?? escaped ?? bare;
    if (text !== undefined) {
      word = (word ?? '') + text;
      continue;
    }
    if (operator === '`') word = `${word ?? ''}$`;
    endWord();
    if (arrow !== undefined) redirect = /&[\d-]$/.test(arrow) ? '' : arrow;
    if (operator === undefined) continue;
    if (operator === '\n') {
      for (const document of documents) {
        const start = at;
        while (at < line.length && line.slice(at, lineEnd(at)).trim() !== document.end) at = lineEnd(at) + 1;
        document.call.input = line.slice(start, at);
        at = lineEnd(at) + 1;
      }
      documents = [];
    }
    if (call.words.length + call.writes.length === 0) continue;
    call = { words: [], writes: [], input: '', after: operator };
    calls.push(call);
  }
  endWord();
  return calls.filter(({ words, writes }) => words.length + writes.length > 0);
}
