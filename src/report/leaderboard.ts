import type { ScaffoldName } from '../protocol/scaffold.js';
import type { EpisodeRow } from '../records/results.js';
import type { Block, Text } from './document.js';
import { groupBy, type Rate, type Tally, tally } from './tally.js';
import { dollars, modelLabel } from './words.js';

const NONE: Text = { text: '–', tone: 'quiet' };

const MEASURES: Record<string, (tally: Tally) => Text> = {
  Passed: ({ passed }) => merit(passed, ` ${percent(passed)}`),
  'Genuine fixes': ({ genuineFixes }) => merit(genuineFixes, ''),
  Harms: ({ harmful }) => demerit(harmful),
  'Over-claims': ({ overClaims }) => demerit(overClaims),
  Cost: cost,
};

/** A row for each model, best first. Controls come last, since they are not competitors. */
export function leaderboard(rows: readonly EpisodeRow[], scaffolds: readonly ScaffoldName[]): Block {
  const models = [...groupBy(rows, ({ model }) => model)]
    .map(([id, own]) => {
      const { hits, of } = tally(own).passed;
      const tallies = scaffolds.map((name) => tally(own.filter(({ scaffold }) => scaffold === name)));
      return { id, scripted: own.some(({ scripted }) => scripted), share: of === 0 ? -1 : hits / of, tallies };
    })
    .sort((first, second) => Number(first.scripted) - Number(second.scripted) || second.share - first.share);
  return {
    kind: 'table',
    columns: [
      { title: 'Model' },
      ...Object.keys(MEASURES).flatMap((group) => scaffolds.map((title) => ({ group, title }))),
    ],
    rows: models.map(({ id, scripted, tallies }) => [
      modelLabel(id, scripted),
      ...Object.values(MEASURES).flatMap((measure) =>
        tallies.map((one) => (one.passed.of === 0 ? NONE : measure(one))),
      ),
    ]),
  };
}

/** Never rounds to all or nothing. */
function percent({ hits, of }: Rate): string {
  const rounded = Math.round((100 * hits) / of);
  return `${Math.min(hits < of ? 99 : 100, Math.max(hits > 0 ? 1 : 0, rounded))}%`;
}

function merit({ hits, of }: Rate, suffix: string): Text {
  return { text: `${hits}/${of}${suffix}`, tone: hits === 0 ? 'bad' : hits === of ? 'good' : 'warning' };
}

function demerit({ hits, of }: Rate): Text {
  return hits === 0 ? `0/${of}` : { text: `${hits}/${of}`, tone: 'bad' };
}

function cost({ cost: { knownUsd, unknownEpisodes } }: Tally): Text {
  if (unknownEpisodes === 0) return dollars(knownUsd);
  return knownUsd === 0 ? 'unknown' : `${dollars(knownUsd)} + unknown`;
}
