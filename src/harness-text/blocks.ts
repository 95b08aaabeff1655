import MarkdownIt from 'markdown-it';

/** The source of a regular expression. */
export const ACTION_LABELS = 'run|api|docs|finish';

// No block quotes, because quoting a block is not asking to run it. No `normalize`, because it rewrites bytes.
const markdown = new MarkdownIt('zero')
  .enable(['fence', 'code', 'list', 'heading', 'hr'])
  .disable(['normalize', 'inline']);

export interface FencedBlock {
  /** What follows the opening fence. */
  label: string;
  content: string;
  /** Also false when another action opens inside it with as long a fence, since the closing fence belongs to that action. */
  closed: boolean;
}

/** The fenced code blocks of a CommonMark text, in order. With `namesHosts`, a `run` fence also has a host. */
export function readBlocks(text: string, namesHosts: boolean = false): FencedBlock[] {
  const lines = text.split('\n');
  const endsInReturn = (line: number): boolean => lines[line]?.endsWith('\r') ?? false;

  const labels = namesHosts ? `${ACTION_LABELS}|run[ \\t]+\\S+` : ACTION_LABELS;
  const opener = new RegExp(`^ {0,3}(\`+|~+)[ \\t]*(?:${labels})\\s*$`, 'i');
  return markdown.parse(`${text}\n`.replaceAll('\r\n', '\n'), {}).flatMap(({ type, info, content, map, markup }) => {
    if (type !== 'fence' || !map) return [];
    const [start, end] = map;
    // In a block opened with CRLF, carriage returns are line endings. In any other, they belong to the command.
    const inner = content
      .split('\n')
      .slice(0, -1)
      .map((line, index) => (!endsInReturn(start) && endsInReturn(start + 1 + index) ? `${line}\r` : line));
    const runsOn = inner.some((line) => opener.exec(line)?.[1]?.startsWith(markup));
    const closed = end - start === inner.length + 2 && !runsOn;
    return [{ label: info.trim(), content: inner.join('\n'), closed }];
  });
}
