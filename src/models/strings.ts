/** A copy of plain data with `change` applied to every string value. */
export function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value, (_name, inner) => (typeof inner === 'string' ? change(inner) : inner)));
}

/** One lone surrogate in the history makes a server refuse every later request. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}

/** Null for anything but the text of a JSON object. */
export function parseObject(text: string): Record<string, unknown> | null {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' && !Array.isArray(value) ? value : null;
  } catch {
    return null;
  }
}
