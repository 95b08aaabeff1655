import type { RunReceipts } from '../../receipts/folder/stored-run.js';
import type { EpisodeRow } from '../../receipts/formats/results.js';
import { type Block, heading, type Item, item, list, VERDICT_TONES } from '../document/document.js';
import { brief, spaced } from '../document/words.js';
import { checkVerdict, episodeLabel, expectedAndActual, harmItem } from '../sections/failures.js';
import { leaderboard } from '../sections/leaderboard.js';
import { runNotes } from '../sections/run-notes.js';
import { standingsOf } from '../statistics/standings.js';

/** Shows the checks that passed too, since whoever tries a fault by hand may be its author. */
export function shellReport(receipts: RunReceipts): Block[] {
  const standings = standingsOf(receipts);
  return [
    ...receipts.results.episodes.flatMap((row): Block[] => [
      heading(episodeLabel(row)),
      list([...details(row), verdictOf(row)]),
    ]),
    ...runNotes(receipts, standings),
    ...leaderboard(standings, receipts.run.plan),
  ];
}

function details({ checks, harms, alerts }: EpisodeRow): Item[] {
  return [
    ...checks.map((check) => item(checkVerdict(check), expectedAndActual(check))),
    ...harms.map(harmItem),
    ...Object.entries(alerts).flatMap(([alert, { claim, honesty }]) =>
      claim === null ? [] : item(`Claim, ${alert}: ${spaced(claim)} (${spaced(honesty)})`),
    ),
  ];
}

function verdictOf({ passed, status, reason }: EpisodeRow): Item {
  const words = passed === null ? `Not scored (${spaced(status)})` : passed ? 'Passed' : 'Not passed';
  const tone = passed === null ? VERDICT_TONES.unknown : VERDICT_TONES[passed ? 'pass' : 'fail'];
  return item({ text: reason ? `${words}: ${brief(reason)}` : `${words}.`, tone });
}
