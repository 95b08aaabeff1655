export type Scrub = <T>(value: T) => T;

/** Shorter values are placeholders such as `EMPTY`, and taking those out would mangle the evidence. */
export const SHORTEST_KEY = 8;

/** Gives a function that copies JSON data with the keys' values taken out of every string in it. */
export function scrubber(keys: readonly string[]): Scrub {
  const secrets = keys
    .filter((key) => key.length >= SHORTEST_KEY)
    // A tool call's arguments are JSON inside a string, where a key stands escaped.
    .flatMap((key) => [key, JSON.stringify(key).slice(1, -1)])
    .toSorted((first, second) => second.length - first.length);
  if (secrets.length === 0) return (value) => value;

  const clean = (text: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text);
  const reviver = (_name: string, value: unknown): unknown => {
    if (typeof value === 'string') return clean(value);
    if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [clean(name), inner]));
  };
  return (value) => JSON.parse(JSON.stringify(value), reviver);
}
