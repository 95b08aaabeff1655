import { drawBelow } from '../values.js';

/** Choices that depend only on the seed and on what each is called, so that they are the same on any machine. */
export class Dice {
  constructor(
    private readonly seed: string,
    private readonly attempt: number,
  ) {}

  /** A whole number from 0, below `count`. */
  roll(name: string, count: number): number {
    return drawBelow(count, [this.seed, this.attempt, name]);
  }

  shuffled<Item>(name: string, items: readonly Item[]): Item[] {
    return items
      .map((item, index) => ({ item, place: this.roll(`${name} ${index}`, 2 ** 48) }))
      .sort((one, other) => one.place - other.place)
      .map(({ item }) => item);
  }
}
