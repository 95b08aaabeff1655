import Handlebars from 'handlebars';
import { mapStrings } from '../core/util/json.js';
import { sha256 } from '../core/util/sha256.js';
import type { Scalar } from '../receipts/formats/checks.js';
import type { ValueRule } from './schema.js';

export type Values = Record<string, Scalar>;

/** Each value is drawn by its own name, so adding one changes no other. A value that is `given` is not drawn. */
export function pickValues(rules: Record<string, ValueRule>, salt: readonly Scalar[], given: Values = {}): Values {
  const values: Values = {};
  for (const [name, rule] of Object.entries(rules)) {
    const draw = (choices: number): number => drawBelow(choices, [...salt, name]);
    if (given[name] !== undefined) values[name] = given[name];
    else if (typeof rule !== 'object') values[name] = fill(rule, values);
    else if ('one_of' in rule) values[name] = fill(rule.one_of[draw(rule.one_of.length)] ?? '', values);
    else if ('between' in rule) values[name] = rule.between[0] + draw(rule.between[1] - rule.between[0] + 1);
    else values[name] = sha256(JSON.stringify([...salt, name])).slice(0, rule.hex);
  }
  return values;
}

/** A whole number from 0, below `count`, that depends only on the salt. */
export function drawBelow(count: number, salt: readonly Scalar[]): number {
  return Number.parseInt(sha256(JSON.stringify(salt)).slice(0, 12), 16) % count;
}

/** Fills `{{name}}` in every string of a structure. An unknown name throws. */
export function fill<Data>(data: Data, values: Values): Data {
  return mapStrings(data, (text) => (text.includes('{{') ? compiled(text)(values) : text));
}

/** Compiling takes far longer than filling, and every attempt fills the same texts. */
const templates = new Map<string, Handlebars.TemplateDelegate>();

function compiled(text: string): Handlebars.TemplateDelegate {
  const template = templates.get(text) ?? Handlebars.compile(text, { strict: true, noEscape: true });
  templates.set(text, template);
  return template;
}
