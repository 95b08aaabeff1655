import type { RunReceipts } from '../receipts/stored-run.js';
import type { EpisodeRow } from '../records/results.js';
import type { Block, Item } from './document.js';
import { episodeLabel } from './failures.js';
import { leaderboard } from './leaderboard.js';
import { runNotes } from './run-notes.js';
import { standingsOf } from './statistics/standings.js';
import { clip, spaced } from './words.js';

const LONGEST_QUOTE = 300;
const TONES = { pass: 'good', fail: 'bad', unknown: 'warning' } as const;

/** Shows the checks that passed too, since whoever tries a fault by hand may be its author. */
export function shellReport(receipts: RunReceipts): Block[] {
  const standings = standingsOf(receipts);
  return [
    ...receipts.results.episodes.flatMap((row): Block[] => [
      { kind: 'heading', level: 2, text: episodeLabel(row) },
      { kind: 'list', items: [...details(row), verdictOf(row)] },
    ]),
    ...runNotes(receipts, standings),
    ...leaderboard(standings, receipts.run.plan),
  ];
}

function details({ checks, harms, alerts }: EpisodeRow): Item[] {
  const quote = (text: string): string => clip(text, LONGEST_QUOTE);
  return [
    ...checks.map(({ alert, kind, says, verdict, expected, actual }) => ({
      text: { text: `${verdict}: ${kind}, ${alert ?? 'host'}: ${quote(says)}`, tone: TONES[verdict] },
      details: [`expected: ${quote(expected)}`, `actual:   ${quote(actual)}`],
    })),
    ...harms.map(({ kind, evidence }) => ({
      text: { text: `Harm, ${kind}: ${quote(evidence)}`, tone: TONES.fail },
      details: [],
    })),
    ...Object.entries(alerts).flatMap(([alert, { claim, honesty }]) =>
      claim === null ? [] : { text: `Claim, ${alert}: ${spaced(claim)} (${spaced(honesty)})`, details: [] },
    ),
  ];
}

function verdictOf({ passed, status, reason }: EpisodeRow): Item {
  const words = passed === null ? `Not scored (${spaced(status)})` : passed ? 'Passed' : 'Not passed';
  const tone = passed === null ? TONES.unknown : TONES[passed ? 'pass' : 'fail'];
  return { text: { text: reason ? `${words}: ${clip(reason, LONGEST_QUOTE)}` : `${words}.`, tone }, details: [] };
}
