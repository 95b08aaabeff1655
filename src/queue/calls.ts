import { z } from 'zod';
import { UsageError } from '../protocol/usage-error.js';
import type { Scrub } from '../receipts/scrub.js';
import type { Link } from './link.js';

/** What one side can be asked. */
export type Table = Record<string, { given: z.ZodType; answer: z.ZodType }>;
export type Given<Of extends Table, Name extends keyof Of> = z.infer<Of[Name]['given']>;
export type Answer<Of extends Table, Name extends keyof Of> = z.infer<Of[Name]['answer']>;
export type Handlers<Of extends Table> = { [Name in keyof Of]: (given: Given<Of, Name>) => Promise<Answer<Of, Name>> };

const messageSchema = z.union([
  z.object({ call: z.string(), id: z.int().optional(), given: z.unknown() }),
  z.object({ id: z.int(), answer: z.unknown() }),
]);

/** Calls over a link, checked in both directions. Any failure ends the link, and a `UsageError` does so as a refusal. */
export class Calls<Ours extends Table, Theirs extends Table> {
  /** Applied to all that is sent. */
  scrub: Scrub = (value) => value;
  private readonly waiting = new Map<number, { take(answer: unknown): void; reject(reason: unknown): void }>();
  private readonly answering = new Set<Promise<void>>();
  private lastId = 0;

  constructor(
    private readonly link: Link,
    private readonly tables: { ours: Ours; theirs: Theirs },
    private readonly handlers: Handlers<Ours>,
  ) {
    link.onMessage = (message) => {
      const answering = this.take(message)
        .catch((error: unknown) => this.fail(error))
        .finally(() => this.answering.delete(answering));
      this.answering.add(answering);
    };
    link.ended.addEventListener('abort', () => {
      for (const { reject } of this.waiting.values()) reject(link.ended.reason);
    });
  }

  /** Rejects only when the link ends. */
  ask<Name extends keyof Theirs & string>(call: Name, given: Given<Theirs, Name>): Promise<Answer<Theirs, Name>> {
    return new Promise((resolve, reject) => {
      this.link.ended.throwIfAborted();
      const id = ++this.lastId;
      const schema = this.tables.theirs[call]?.answer as z.ZodType<Answer<Theirs, Name>>;
      this.waiting.set(id, { take: (answer) => resolve(schema.parse(answer)), reject });
      this.link.send({ call, id, given: this.scrub(given) });
    });
  }

  tell<Name extends keyof Theirs & string>(call: Name, given: Given<Theirs, Name>): void {
    this.link.send({ call, given: this.scrub(given) });
  }

  fail(error: unknown): void {
    const reason = error instanceof z.ZodError ? unreadable(error) : (error as Error).message;
    this.link.end({ kind: error instanceof UsageError ? 'refused' : 'given_up', reason: this.scrub(reason) });
  }

  /** Resolves when the handlers that are at work have returned. */
  async settled(): Promise<void> {
    await Promise.all(this.answering);
  }

  private async take(raw: unknown): Promise<void> {
    const message = messageSchema.parse(raw);
    if ('call' in message) {
      const call = z.enum(Object.keys(this.tables.ours)).parse(message.call) as keyof Ours;
      const answer = await this.handlers[call](this.tables.ours[call]?.given.parse(message.given) as never);
      if (message.id !== undefined) this.link.send({ id: message.id, answer: this.scrub(answer) });
      return;
    }
    try {
      this.waiting.get(message.id)?.take(message.answer);
      this.waiting.delete(message.id);
    } catch (error) {
      this.fail(error);
    }
  }
}

function unreadable({ issues: [issue] }: z.ZodError): string {
  return `a message could not be read (${[...(issue?.path ?? []), issue?.message].join(': ')})`;
}
