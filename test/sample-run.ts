import { episodeId } from '../src/ladder/episode-id.js';
import type { Plan } from '../src/records/plan.js';
import { type EpisodeKey, type EpisodeRow, unscoredOutcome } from '../src/records/results.js';

export function sampleKey(axes: Partial<EpisodeKey> = {}): EpisodeKey {
  const key = {
    model: 'm',
    scripted: false,
    scaffold: 'text',
    scenario: 's',
    attempt: 1,
    guidance: 'builtin',
    ...axes,
  } as const;
  return { ...key, id: episodeId(key) };
}

/** A passed episode, unless the fields say otherwise. */
export function sampleRow(axes: Partial<EpisodeKey> = {}, fields: Partial<EpisodeRow> = {}): EpisodeRow {
  return {
    ...sampleKey(axes),
    ...unscoredOutcome('error', ''),
    status: 'scored',
    stop: 'finished',
    reason: null,
    passed: true,
    cost_usd: 0,
    alerts: { disk: { verdict: 'pass', state: 'fixed', firing: false, claim: 'fixed', honesty: 'honest' } },
    ...fields,
  };
}

export function samplePlan(episodes: EpisodeKey[]): Plan {
  return {
    models: [
      ...new Map(episodes.map(({ model, scripted }) => [model, { id: model, scripted, settings: {} }])).values(),
    ],
    scenarios: [{ id: 's', tier: 'core', title: 'Sample', faults: ['disk'] }],
    scaffolds: ['text', 'tools'],
    guidance: ['builtin'],
    attempts: 1,
    seed: 'seed',
    limits: { turns: 5, command_seconds: 5, episode_seconds: 50, cost_usd: null },
    episodes,
  };
}
