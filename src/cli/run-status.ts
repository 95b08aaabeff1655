import { total } from '../core/util/lists.js';
import type { Money } from '../ladder/run/events.js';
import { dollars } from '../report/document/words.js';

/** How far a start of a run has come, what it has spent, and how long the rest should take. Times are in milliseconds. */
export class RunStatus {
  money: Money | undefined;
  private total = 0;
  private ended = 0;
  private concurrency = 1;
  private readonly running = new Map<string, number>();
  private readonly played = { episodes: 0, ms: 0 };

  get place(): string {
    return `${this.ended}/${this.total}`;
  }

  begin({ planned, pending, concurrency }: { planned: number; pending: number; concurrency: number }): void {
    this.total = planned;
    this.ended = planned - pending;
    this.concurrency = concurrency;
  }

  noteRuledOut(episodes: number): void {
    this.total -= episodes;
  }

  noteRunning(id: string, now: number): void {
    if (!this.running.has(id)) this.running.set(id, now);
  }

  /** Only a scored episode says how long the others will take. */
  noteEnded(id: string, wasScored: boolean, now: number): void {
    const began = this.running.get(id);
    this.running.delete(id);
    this.ended += 1;
    if (began === undefined || !wasScored) return;
    this.played.episodes += 1;
    this.played.ms += now - began;
  }

  /** Empty until the run has begun. */
  line(now: number): string {
    if (this.total === 0) return '';
    return [`${this.place} done`, this.money && moneyText(this.money), this.timeLeft(now)].filter(Boolean).join(' · ');
  }

  private timeLeft(now: number): string {
    if (this.ended >= this.total) return '';
    if (this.played.episodes === 0) return 'time left not known yet';
    const ages = [...this.running.values()].map((began) => now - began);
    // The quickest episodes end first, so those that have already outlasted their mean count towards it too.
    const overdue = ages.filter((age) => age >= this.played.ms / this.played.episodes);
    const usual = (this.played.ms + total(overdue)) / (this.played.episodes + overdue.length);
    const rests = ages.map((age) => Math.max(0, usual - age));
    const waiting = this.total - this.ended - rests.length;
    // A queue's workers can join after the start.
    const atOnce = Math.max(1, this.concurrency, rests.length);
    const work = total(rests) + waiting * usual;
    const minutes = Math.round(Math.max(work / atOnce, waiting > 0 ? usual : 0, ...rests) / 60_000);
    if (minutes < 1) return overdue.length > 0 ? 'taking longer than those before' : 'under a minute left';
    return `about ${minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`} left`;
  }
}

function moneyText({ spentUsd, heldUsd, capUsd, hasUnpriced }: Money): string {
  if (hasUnpriced && spentUsd + heldUsd === 0) return 'cost unknown';
  const spent = `${hasUnpriced ? 'at least ' : ''}${dollars(spentUsd)}`;
  const held = heldUsd > 0 ? `, ${dollars(heldUsd)} held` : '';
  return `${spent}${capUsd === null ? '' : ` of ${dollars(capUsd)}`} spent${held}`;
}
