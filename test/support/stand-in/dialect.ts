import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

export interface StandInReply {
  text?: string;
  reasoning?: string;
  /** Arguments given as a string are sent as they are, valid or not. */
  calls?: { name: string; arguments: string | object; id?: string }[];
  ending?: 'cut_off' | 'refusal';
  inputTokens?: number;
  outputTokens?: number;
}

export interface Conversation {
  model: string;
  system: string;
  hasTools: boolean;
  /** How many replies the history holds, so 0 in an episode's first request. */
  turn: number;
  /** The text of each user message or tool result, in order. The first is the task. */
  inputs: string[];
}

export interface Dialect {
  path: string;
  /** Throws whatever the real server would refuse. */
  read(body: unknown, headers: IncomingHttpHeaders): Conversation;
  events(reply: StandInReply, conversation: Conversation): object[];
  error(status: number, message: string): object;
}

/** What a reply reports by default. `input` includes the cached tokens, and `output` the reasoning. */
export const standInUsage = { input: 1000, cache_read: 600, cache_write: 300, output: 50, reasoning: 20 };

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}

/** Lets a server with no memory tell whether reasoning came back untouched. */
export function sign(text: string): string {
  return createHash('sha256').update(text).digest('base64');
}

/** Cuts by UTF-16 unit, so that a character can be split between two events. */
export function pieces(text = ''): string[] {
  return text.match(/[\s\S]{1,7}/g) ?? [];
}

export function callsOf(reply: StandInReply, idAt: (place: number) => string) {
  return (reply.calls ?? []).map((call, place) => ({
    id: call.id ?? idAt(place),
    name: call.name,
    arguments: typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments),
  }));
}

export function parseStrictly(text: string): unknown {
  return JSON.parse(text, (_name, value) => {
    demand(typeof value !== 'string' || !/\p{Surrogate}/u.test(value), 'The JSON holds a lone surrogate.');
    return value;
  });
}

/** Follows calls and results through a history: ids are unique, and each call has one result straight after it. */
export class CallLedger {
  readonly #seen = new Set<string>();
  readonly #open = new Set<string>();

  call(id: string) {
    demand(!this.#seen.has(id), `Call id ${id} is repeated.`);
    this.#seen.add(id);
    this.#open.add(id);
  }

  answer(id: string) {
    demand(this.#open.delete(id), `No call awaits a result with id ${id}.`);
  }

  demandAnswered() {
    demand(this.#open.size === 0, `No result follows call ${[...this.#open].join(', ')}.`);
  }
}
