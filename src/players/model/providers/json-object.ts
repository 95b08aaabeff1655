import { tryParseJson } from '../../../core/util/json.js';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Null for anything but the text of a JSON object. */
export function parseObject(text: string): JsonObject | null {
  const value = tryParseJson(text);
  return isObject(value) ? value : null;
}
