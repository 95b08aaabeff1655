import fc from 'fast-check';
import Handlebars from 'handlebars';
import { expect, test } from 'vitest';
import { fillPlain } from '../../src/scenarios/plain-template.js';

const values = { port: 80, size: 0, on: false, name: 'a<b>$&{{port}}', log: 'x', else: 'y', null: 'z' };
const pieces = [...Object.keys(values).map((name) => `{{${name}}}`), '{{none}}', ...'{}\\ \n~#a\0', '{{', '}}'];

test('text with known names is filled without the compiler', () => {
  expect(fillPlain('{{name}}:{{port}} {{on}}', values)).toBe('a<b>$&{{port}}:80 false');
});

test('whatever it fills, Handlebars fills alike', () => {
  const templates = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(templates, (template) => {
      const filled = fillPlain(template, values);
      fc.pre(filled !== undefined);
      expect(filled).toBe(Handlebars.compile(template, { strict: true, noEscape: true })(values));
    }),
    { numRuns: 1500, seed: 1 },
  );
});
