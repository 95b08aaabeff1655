import type { Scalar } from '../records/checks.js';

/** Beside a brace or after a backslash, `{{name}}` means something else to Handlebars. */
const NAME = /(?<![\\{}])\{\{([a-z][a-z0-9_]*)\}\}(?![{}])/g;
const HANDLEBARS_WORDS = [
  'each',
  'else',
  'false',
  'if',
  'log',
  'lookup',
  'null',
  'this',
  'true',
  'undefined',
  'unless',
  'with',
];

/** Fills a template that is only text and known names, as nearly all are, without compiling it. Any other gives undefined. */
export function fillPlain(template: string, values: Record<string, Scalar>): string | undefined {
  const parts = template.split(NAME);
  const isName = (place: number): boolean => place % 2 === 1;
  const isPlain = parts.every((part, place) =>
    isName(place)
      ? Object.hasOwn(values, part) && !HANDLEBARS_WORDS.includes(part)
      : !part.includes('{{') && !part.includes('\0'),
  );
  return isPlain ? parts.map((part, place) => (isName(place) ? values[part] : part)).join('') : undefined;
}
