export type Tone = 'good' | 'bad' | 'warning' | 'quiet';

/** Always plain text: each view escapes it for its own medium. A tone only repeats what the words say. */
export type Text = string | { text: string; tone: Tone };

/** Neighbouring columns with the same `group` stand under one heading. */
export interface Column {
  group?: string;
  title: string;
}

export interface Item {
  text: Text;
  details: string[];
}

export type Block =
  | { kind: 'heading'; level: 1 | 2 | 3; text: string }
  | { kind: 'paragraph'; text: Text }
  | { kind: 'table'; columns: Column[]; rows: Text[][] }
  | { kind: 'list'; items: Item[] };

export function wordsOf(text: Text): string {
  return typeof text === 'string' ? text : text.text;
}
