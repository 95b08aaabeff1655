import { type Block, type Text, wordsOf } from './document.js';
import { inert } from './words.js';

export function toMarkdown(blocks: readonly Block[]): string {
  return `${blocks.map(render).join('\n\n')}\n`;
}

function render(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${escaped(block.text)}`;
    case 'paragraph':
      return escaped(block.text);
    case 'table': {
      const titles = block.columns.map(({ group, title }) => escaped(group ? `${group}: ${title}` : title));
      const rows = [titles, titles.map(() => '---'), ...block.rows.map((row) => row.map(escaped))];
      return rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
    }
    case 'list':
      return block.items
        .flatMap(({ text, details }) => [`- ${escaped(text)}`, ...details.map((detail) => `  - ${escaped(detail)}`)])
        .join('\n');
  }
}

/** Covers GitHub's bare links and formulas too. An underscore inside a word means nothing, and is left readable. */
function escaped(text: Text): string {
  return inert(wordsOf(text))
    .trim()
    .replace(
      /[\\`*[\]<>|&~#@]|\$(?!\d)|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\.|^[-+]|(?<=^\d+)[.)](?= )/gi,
      '\\$&',
    );
}
