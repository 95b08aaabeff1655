import { setMaxListeners } from 'node:events';
import { z } from 'zod';
import type { Post } from './post.js';

/** The same in every version, so that any two can tell each other that they differ. */
export const letterSchema = z.object({
  link: z.uuid(),
  from: z.uuid(),
  /** How many messages the sender sent before these. */
  after: z.int().nonnegative(),
  messages: z.array(z.unknown()),
  /** How many it has had. */
  heard: z.int().nonnegative(),
  /** It has seen a gap, and wants all after those again. */
  missing: z.boolean().optional(),
  farewell: z.object({ kind: z.enum(['left', 'refused', 'given_up']), reason: z.string() }).optional(),
});
export type Letter = z.infer<typeof letterSchema>;
export type Farewell = NonNullable<Letter['farewell']>;

/** Each side writes this many times in the silence that it would bear. */
const BEATS = 15;
/** An outage is nobody's death, so it is borne this many times longer. Then hosts are freed all the same. */
const OUTAGE_FACTOR = 10;

export function beatMs({ address }: Post): number {
  return (address.silenceSeconds * 1000) / BEATS;
}

/** Carries messages between a controller and a worker, each once and in order, whatever Redis loses or repeats. */
export class Link {
  /** Aborts when either side ends the link. Nothing is delivered after that. */
  readonly ended: AbortSignal;
  farewell: (Farewell & { isOurs: boolean }) | undefined;
  onMessage: (message: unknown) => void = () => {};
  private readonly ending = new AbortController();
  private readonly unconfirmed: unknown[] = [];
  private readonly timer: NodeJS.Timeout;
  private confirmed = 0;
  private posted = 0;
  private heard = 0;
  private missing = false;
  private flushing: NodeJS.Immediate | undefined;
  /** In beats and not in time, so that a pause of this very process is not held against the other. */
  private silence = 0;
  private outage = 0;

  constructor(
    private readonly post: Post,
    readonly id: string,
    readonly peer: string,
  ) {
    this.ended = this.ending.signal;
    setMaxListeners(0, this.ended);
    this.timer = setInterval(() => this.beat(), beatMs(post));
  }

  /** Tells the sender of a letter that its link is over. */
  static disown(post: Post, { link, from, farewell }: Letter): void {
    if (!farewell) new Link(post, link, from).end({ kind: 'left', reason: 'it no longer knows this connection' });
  }

  get hasHeard(): boolean {
    return this.heard > 0;
  }

  send(message: unknown): void {
    if (this.ended.aborted) return;
    this.unconfirmed.push(message);
    this.flushing ??= setImmediate(() => this.flush());
  }

  receive({ after, messages, heard, missing, farewell }: Letter): void {
    if (this.ended.aborted) return;
    this.silence = 0;
    this.confirmed += this.unconfirmed.splice(0, Math.min(heard, this.posted) - this.confirmed).length;
    this.missing = after > this.heard;
    for (const message of this.missing ? [] : messages.slice(this.heard - after)) {
      this.heard += 1;
      if (!this.ended.aborted) this.onMessage(message);
    }
    if (farewell) this.close({ ...farewell, isOurs: false });
    else if (missing) this.flush({}, this.confirmed);
  }

  end(farewell: Farewell): void {
    this.flush({ farewell });
    this.close({ ...farewell, isOurs: true });
  }

  private beat(): void {
    const { isUp, address } = this.post;
    this.silence = isUp ? this.silence + 1 : 0;
    this.outage = isUp ? 0 : this.outage + 1;
    if (this.silence > BEATS) this.end({ kind: 'given_up', reason: `no word for ${address.silenceSeconds} seconds` });
    else if (this.outage > BEATS * OUTAGE_FACTOR)
      this.end({ kind: 'given_up', reason: `no queue for ${address.silenceSeconds * OUTAGE_FACTOR} seconds` });
    else this.flush({ missing: this.missing });
  }

  private flush(extra: Pick<Letter, 'missing' | 'farewell'> = {}, after: number = this.posted): void {
    clearImmediate(this.flushing);
    this.flushing = undefined;
    if (this.ended.aborted) return;
    const messages = this.unconfirmed.slice(after - this.confirmed);
    this.posted = after + messages.length;
    const letter: Letter = { link: this.id, from: this.post.box, after, messages, heard: this.heard, ...extra };
    this.post.send(this.peer, letter);
  }

  private close(farewell: NonNullable<Link['farewell']>): void {
    if (this.ended.aborted) return;
    this.farewell = farewell;
    clearInterval(this.timer);
    this.post.forget(this.peer, farewell.isOurs && farewell.kind === 'given_up');
    this.ending.abort(new Error(farewell.reason));
  }
}
