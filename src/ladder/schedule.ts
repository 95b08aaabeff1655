import type { EpisodeKey } from '../records/results.js';

/** Hands out episodes in the plan's order, but passes over those whose variant another worker may still be arming. */
export class Schedule {
  private readonly waiting: EpisodeKey[];
  private readonly variants = new Map<string, 'arming' | 'armed'>();

  constructor(episodes: readonly EpisodeKey[]) {
    this.waiting = [...episodes];
  }

  take(): EpisodeKey | undefined {
    const free = this.waiting.findIndex((key) => this.variants.get(variantOf(key)) !== 'arming');
    const [key] = this.waiting.splice(Math.max(free, 0), 1);
    if (key && !this.variants.has(variantOf(key))) this.variants.set(variantOf(key), 'arming');
    return key;
  }

  done(key: EpisodeKey): void {
    this.variants.set(variantOf(key), 'armed');
  }
}

function variantOf({ scenario, attempt }: EpisodeKey): string {
  return `${attempt} ${scenario}`;
}
