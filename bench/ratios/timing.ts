export function median(samples: readonly number[]): number {
  return samples.toSorted((first, second) => first - second)[Math.floor(samples.length / 2)] ?? Number.NaN;
}

export function secondsSince(start: number): number {
  return (performance.now() - start) / 1000;
}

export function shown(samples: readonly number[]): string {
  return `${median(samples).toFixed(2)} s (${samples.map((each) => each.toFixed(2)).join(', ')})`;
}
