import { median } from 'simple-statistics';

export function secondsSince(start: number): number {
  return (performance.now() - start) / 1000;
}

export function shown(samples: number[]): string {
  return `${median(samples).toFixed(2)} s (${samples.map((each) => each.toFixed(2)).join(', ')})`;
}
