export interface StrippedText {
  visible: string;
  /** The text ended while still inside reasoning. */
  unclosed: boolean;
}

/**
 * Takes out inline reasoning, which holds drafts that must never run. A closing tag alone ends reasoning that the
 * server's chat template opened. A tag in a code block or code span is only text.
 */
export function stripReasoning(text: string): StrippedText {
  let kept: string[] = [];
  let thinking = false;
  let block: OpenBlock | undefined;

  for (const line of text.split('\n')) {
    if (block?.sawClosingTag && opensAnother(line, block)) {
      // The block was a draft that reasoning left open, not a command that contains the tag.
      kept = [];
      block = undefined;
    }
    if (block) {
      kept.push(line);
      block.sawClosingTag ||= closingTag.test(line);
      if (closes(line, block)) block = undefined;
      continue;
    }

    let visible = '';
    for (const piece of line.split(anyTag)) {
      if (!wholeTag.test(piece)) {
        if (!thinking) visible += piece;
      } else if (closingTag.test(piece)) {
        if (!thinking) [kept, visible] = [[], ''];
        thinking = false;
      } else {
        thinking = true;
      }
    }
    kept.push(visible);
    block = opening(visible);
  }
  return { visible: kept.join('\n'), unclosed: thinking };
}

interface OpenBlock {
  marker: string;
  column: number;
  sawClosingTag: boolean;
}

const anyTag = /(`<\/?think(?:ing)?>`(?!`)|<\/?think(?:ing)?>)/i;
const wholeTag = /^<\/?think(?:ing)?>$/i;
const closingTag = /<\/think(?:ing)?>/i;

function opening(line: string): OpenBlock | undefined {
  const [, prefix = '', marker] = /^([ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?)(`{3,}(?=[^`]*$)|~{3,})/.exec(line) ?? [];
  return marker ? { marker, column: prefix.length, sawClosingTag: false } : undefined;
}

function closes(line: string, block: OpenBlock): boolean {
  const bare = line.trim();
  return /^(?:`+|~+)$/.test(bare) && bare.startsWith(block.marker) && line.indexOf(bare) < block.column + 4;
}

function opensAnother(line: string, block: OpenBlock): boolean {
  return line.trimStart().startsWith(block.marker) && /^\s*[`~]+ ?[a-z]/i.test(line);
}
