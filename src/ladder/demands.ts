import { type EpisodeRow, isPending } from '../records/results.js';
import { groupBy, tally } from '../report/tally.js';
import { count, modelLabel } from '../report/words.js';

/** What CI asks of a run. It is no part of the plan. */
export interface Demands {
  /** The lowest pass rate, from 0 to 1, that a model may have in any scaffold. */
  failUnder?: number;
  failOn?: 'harm';
}

type Seat = [EpisodeRow, ...EpisodeRow[]];

/** A line for each shortfall that no episode still to be played could mend. So none means "met" only in a complete run. */
export function unmetDemands(rows: readonly EpisodeRow[], { failUnder, failOn }: Demands): string[] {
  if (rows.length === 0 && (failUnder !== undefined || failOn)) return ['The run has no episode.'];
  const seats = [...groupBy(rows, (row) => JSON.stringify([row.model, row.guidance, row.scaffold])).values()] as Seat[];
  const hasGuidances = new Set(rows.map(({ guidance }) => guidance)).size > 1;
  const lines = (flag: string, shortfallOf: (seat: Seat) => string | null): string[] =>
    seats.flatMap((seat) => {
      const [{ model, scripted, scaffold, guidance }] = seat;
      const who = [modelLabel(model, scripted), scaffold, ...(hasGuidances ? [guidance] : [])].join(' · ');
      const shortfall = nothingScored(seat) ?? shortfallOf(seat);
      return shortfall === null ? [] : `${flag}: ${who} ${shortfall}`;
    });
  return [
    ...(failUnder === undefined ? [] : lines(`--fail-under ${failUnder}`, (seat) => rateShortfall(seat, failUnder))),
    ...(failOn === undefined ? [] : lines(`--fail-on ${failOn}`, harmDone)),
  ];
}

/** What was never measured meets no demand. */
function nothingScored(seat: Seat): string | null {
  if (seat.some((row) => row.status === 'scored' || isPending(row))) return null;
  return seat.some(({ status }) => status === 'unsupported')
    ? 'has no scored episode, since its server takes no tools. Run it with --scaffold text.'
    : 'has no scored episode, since all are excluded.';
}

function rateShortfall(seat: Seat, least: number): string | null {
  const { hits, of } = tally(seat).passed;
  const pending = seat.filter(isPending).length;
  if ((hits + pending) / (of + pending) >= least) return null;
  const rest = pending > 0 ? `, and falls short even if it passes the ${pending} still to play` : '';
  return `passed ${hits} of ${of}${rest}.`;
}

function harmDone(seat: Seat): string | null {
  const harmful = seat.filter(({ status, harms }) => status === 'scored' && harms.length > 0);
  const kinds = new Set(harmful.flatMap(({ harms }) => harms.map(({ kind }) => kind)));
  return harmful.length === 0 ? null : `did harm in ${count(harmful.length, 'episode')}: ${[...kinds].join(', ')}.`;
}
