import { parseObject } from './json-object.js';

export interface ChatCall {
  id: string;
  function: { name: string; arguments: string };
  extra_content?: unknown;
}

export interface CallFragment {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
  extra_content?: unknown;
}

interface Piece {
  id: string;
  name: string;
  text: string;
}

interface PartialCall {
  id: string;
  name: string;
  texts: string[];
  extra_content?: unknown;
}

/** Assembles streamed tool calls. Servers differ in how they use the index, the id and the name. */
export function joinCalls(fragments: readonly CallFragment[]): ChatCall[] {
  const calls: PartialCall[] = [];
  const byIndex = new Map<number | undefined, PartialCall>();
  for (const fragment of fragments) {
    const written = fragment.function?.arguments ?? '';
    // Some llama.cpp builds send an object.
    const text = typeof written === 'string' ? written : JSON.stringify(written);
    const piece = { id: fragment.id ?? '', name: fragment.function?.name ?? '', text };
    let call = byIndex.get(fragment.index) ?? continuedAtNewIndex(calls.at(-1), piece);
    if (call === undefined || startsAnother(call, piece)) {
      call = { id: '', name: '', texts: [] };
      calls.push(call);
    }
    byIndex.set(fragment.index, call);
    call.id ||= piece.id;
    // A name is either repeated whole or streamed in pieces.
    if (piece.name !== call.name) call.name += piece.name;
    if (text) call.texts.push(text);
    if (fragment.extra_content) call.extra_content = fragment.extra_content;
  }
  return calls
    .filter(({ name, texts }) => name !== '' || texts.length > 0)
    .map(({ name, texts, ...rest }) => ({ ...rest, function: { name, arguments: joinArguments(texts) } }));
}

/** Some servers count fragments in the index, and not calls. */
function continuedAtNewIndex(last: PartialCall | undefined, { id, name }: Piece): PartialCall | undefined {
  if (last === undefined || name !== '' || (id !== '' && id !== last.id)) return undefined;
  return hasArguments(last) ? undefined : last;
}

/** Some servers give every call the same index or none, and others repeat the name in each fragment. */
function startsAnother(call: PartialCall, { id, name, text }: Piece): boolean {
  if (name === '' || call.name === '') return false;
  if (id !== '' && call.id !== '' && id !== call.id) return true;
  if (name !== call.name) return call.texts.length > 0;
  if (text.trim() === '' || !hasArguments(call)) return false;
  const isRestated = id !== '' && text === joinArguments(call.texts);
  return !isRestated;
}

function hasArguments({ texts }: PartialCall): boolean {
  return Object.keys(parseObject(joinArguments(texts)) ?? {}).length > 0;
}

/** Removes what a server added: a `{}` placeholder, or the arguments restated. The model's own errors stay. */
function joinArguments(texts: readonly string[]): string {
  const joined = texts.join('');
  if (parseObject(joined) !== null) return joined;
  const [first, last = ''] = [texts[0], texts.at(-1)];
  const pieces = texts.slice(first === '{}' ? 1 : 0, last === '{}' ? -1 : undefined);
  const whole = pieces.at(-1) ?? last;
  const isCumulative = pieces.every((piece) => whole.startsWith(piece));
  const isRestated = isCumulative || pieces.slice(0, -1).join('') === whole;
  const candidates = [pieces.join(''), ...(isRestated ? [whole] : [])];
  return candidates.find((candidate) => parseObject(candidate) !== null) ?? joined;
}
