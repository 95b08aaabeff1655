import type { Plan } from '../../receipts/formats/plan.js';
import { type Block, headedTable, linked } from '../document/document.js';
import type { Selection } from '../document/selection.js';
import { dollars } from '../document/words.js';
import { entrantOf } from '../statistics/entrant.js';
import { bestScore, type ScaffoldScore, type Standing } from '../statistics/standings.js';
import { entrantLabel, passRate } from './figures.js';

/** A model in its best scaffold. */
export interface TradeOff {
  standing: Standing;
  score: ScaffoldScore;
  /** For a scored episode, on average. Null is unknown. */
  usd: number | null;
  episodes: Selection;
}

/** None in a search for the level, where pass rates are over different shifts. */
export function tradeOffs(standings: readonly Standing[]): TradeOff[] {
  return standings.flatMap((standing): TradeOff[] => {
    const score = bestScore(standing);
    if (!score || score.level || ['scripted', 'outside', 'unsandboxed'].includes(standing.division)) return [];
    const usd = score.usd.total === null ? null : score.usd.total / score.passed.of;
    return [{ standing, score, usd, episodes: { ...entrantOf(standing), scaffold: score.scaffold, show: 'scored' } }];
  });
}

export function tradeOffTable(standings: readonly Standing[], plan: Plan): Block[] {
  const rows = tradeOffs(standings).map(({ standing, score, usd, episodes }) => [
    entrantLabel(standing, plan),
    score.scaffold,
    linked(passRate(score.passed), episodes),
    linked(usd === null ? 'unknown' : dollars(usd), episodes),
    standing.size_b === null ? 'not stated' : `${standing.size_b}B`,
  ]);
  const columns = ['Model', 'Best scaffold', 'Passed', 'Cost/episode', 'Size'];
  return rows.length === 0 ? [] : [headedTable(columns, rows)];
}
