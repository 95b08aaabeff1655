import { isPending } from '../../receipts/formats/results.js';
import { type Text, wordsOf } from '../document/document.js';
import { count, utcMinute } from '../document/words.js';
import { entrantLabel, passRate, percentRange, playerCounts } from '../sections/figures.js';
import { levelText } from '../sections/level-report.js';
import { ungatedFaults } from '../sections/run-notes.js';
import { bestScore, type ScoredRun, standingsOf } from '../statistics/standings.js';

export const RUN_TITLES = ['Frozen', 'Players', 'Scored', 'First place', 'Notes'];

/** One run in a table of runs, under `RUN_TITLES`. */
export function runCells(receipts: ScoredRun & { inProgress?: true }): Text[] {
  const { plan, about, amendments, created_at } = receipts.run;
  const rows = receipts.results.episodes;
  const leaders = standingsOf(receipts).flatMap((standing) => {
    const best = bestScore(standing);
    if (standing.rank !== 1 || !best?.passed.hits) return [];
    if (best.level) return `${entrantLabel(standing, plan)}: level ${levelText(best.level)}`;
    return `${entrantLabel(standing, plan)}: ${wordsOf(passRate(best.passed))} (${wordsOf(percentRange(best.interval))})`;
  });
  const notes = [
    about?.baseline && 'baseline',
    about?.label,
    rows.some(isPending) && (receipts.inProgress ? 'in progress' : 'incomplete'),
    amendments.length > 0 && count(amendments.length, 'amendment'),
    ungatedFaults(rows).length > 0 && 'ungated',
  ];
  return [
    utcMinute(created_at),
    playerCounts(plan),
    `${rows.filter(({ status }) => status === 'scored').length}/${rows.length}`,
    leaders.join('; ') || '–',
    notes.filter(Boolean).join(', '),
  ];
}
