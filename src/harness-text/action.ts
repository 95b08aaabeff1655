import { invalid, type ReadAction } from '../protocol/actions.js';
import { ACTION_LABELS, type Block } from './blocks.js';
import { readFinish } from './finish.js';

const actionLabel = new RegExp(`^(${ACTION_LABELS})(?:$|(\\s))`);

/** Undefined for a block that is not meant as an action. */
export function readAction({ label, content }: Block): ReadAction | undefined {
  const [, name, extra] = actionLabel.exec(label.toLowerCase()) ?? [];
  if (extra) return invalid(`Only the word ${name} may follow the opening fence. Put the rest on the next line.`);
  switch (name) {
    case 'run':
      return content.trim() ? { kind: 'run', command: content } : invalid('A run block needs a command.');
    case 'api':
      return readRequest(content);
    case 'docs':
      return readPageName(content.trim());
    case 'finish':
      return readFinish(content);
    default:
      return undefined;
  }
}

function readRequest(content: string): ReadAction {
  const [first = '', ...rest] = content.trimStart().split('\n');
  const [, method, path] = /^([A-Za-z]+)[ \t]+(\S.*)$/.exec(first.trim()) ?? [];
  if (!method || !path) return invalid('An api block starts with a line of the form METHOD /path.');
  const body = rest.join('\n');
  return { kind: 'api', method, path, ...(body.trim() && { body }) };
}

const docsAdvice =
  'A docs block holds the name of one page to read, and nothing else. Write a block for each page. ' +
  'Commands go in a ```run block, and your report goes in a ```finish block.';

function readPageName(page: string): ReadAction {
  if (page.includes('\n')) return invalid(docsAdvice);
  return { kind: 'docs', ...(page && { page }) };
}
