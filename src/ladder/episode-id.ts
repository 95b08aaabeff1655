import { createHash } from 'node:crypto';
import type { EpisodeKey } from '../records/results.js';

/** A folder name that a person can read. The hash keeps apart names that differ only in what the slug drops. */
export function episodeId(axes: Omit<EpisodeKey, 'id' | 'scripted'>): string {
  const parts = [axes.scenario, axes.model, axes.scaffold, axes.guidance, String(axes.attempt)];
  const hash = createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 12);
  return [...parts.map(slug), hash].join('.');
}

function slug(name: string): string {
  const words = name.toLowerCase().match(/[a-z0-9_]+/g) ?? ['_'];
  return words.join('-').slice(0, 48);
}
