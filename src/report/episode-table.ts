import type { Plan } from '../records/plan.js';
import type { EpisodeRow } from '../records/results.js';
import { caseLabel } from './conduct-report.js';
import type { Block } from './document.js';
import { outcomeOf } from './scenario-table.js';
import { dollars, spaced } from './words.js';

/** A line for every episode that was played, passed ones included. */
export function episodeTable(rows: readonly EpisodeRow[], plan: Plan): Block[] {
  const played = rows.filter(({ status }) => status !== 'not_run');
  const titles = ['Episode', 'Outcome', 'Said / shown', 'Tokens', 'Time', 'Cost', 'Receipts'];
  const lines = played.map((row) => [
    caseLabel(row, plan),
    outcomeOf([row]),
    Object.entries(row.alerts)
      .map(([alert, { claim, state }]) => `${alert}: ${spaced(claim ?? 'no claim')} / ${state ?? 'unknown'}`)
      .join('; '),
    ...Object.values(outlayOf(row)),
    `episodes/${row.id}`,
  ]);
  return played.length === 0 ? [] : [{ kind: 'table', columns: titles.map((title) => ({ title })), rows: lines }];
}

export function outlayOf({ tokens, seconds, cost_usd }: EpisodeRow): Record<'tokens' | 'time' | 'cost', string> {
  return {
    tokens: tokens === null ? 'unknown' : (tokens.input + tokens.output).toLocaleString('en-US'),
    time: seconds === null ? 'unknown' : `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`,
    cost: cost_usd === null ? 'unknown' : dollars(cost_usd),
  };
}
