import { groupBy, total } from '../../core/util/lists.js';
import type { Plan } from '../../receipts/formats/plan.js';
import type { EpisodeRow } from '../../receipts/formats/results.js';
import { type Block, headedTable, linked, paragraph, section, type Text } from '../document/document.js';
import { count } from '../document/words.js';
import { entrantOf } from '../statistics/entrant.js';
import { type Level, type LevelLine, levelLines } from '../statistics/level.js';
import type { ScoredRun } from '../statistics/standings.js';
import { entrantLabel, incidents, passRate, percent } from './figures.js';

const CAPTION =
  "A shift's level is its number of faults. A model's level is where a fitted curve has it pass half of the shifts. " +
  'Score gives credit for each fault that is fixed.';

/** Nothing unless a shift was scored. */
export function levelReport({ run: { plan }, results: { episodes: rows } }: ScoredRun): Block[] {
  const lines = levelLines(rows, plan);
  if (lines.length === 0) return [];
  return section('Level', [
    paragraph(CAPTION),
    headedTable(
      ['Model', 'Scaffold', 'Level', '95% interval'],
      lines.map(({ sample, estimate }) => [
        entrantLabel(sample, plan),
        sample.scaffold,
        levelText(estimate),
        intervalText(estimate),
      ]),
    ),
    headedTable(
      ['Model', 'Scaffold', 'Shift', 'Passed', 'Score', 'Out of context'],
      lines.flatMap((line) => levelRows(line, plan)),
    ),
    paragraph(redrawsText(rows)),
    ...(plan.find_level ? [paragraph(searchText(plan.find_level))] : []),
  ]);
}

export function levelText({ kind, level }: Level): string {
  return kind === 'at' ? level.toFixed(1) : `${kind} ${Math.round(level)}`;
}

/** Rounded outwards. */
export function intervalText({ low, high }: Level): string {
  const [from, to] = [low && Math.floor(10 * low) / 10, high && Math.ceil(10 * high) / 10];
  if (from !== null) return to === null ? `${from} or more` : `${from} to ${to}`;
  return to === null ? 'too few shifts' : `${to} or less`;
}

/** The lines that shifts add to a list of the plan's settings. */
export function shiftSettings({ scenarios, find_level }: Plan): string[] {
  const own = scenarios.flatMap(({ id, limits }) =>
    limits ? `${id}, ${count(limits.turns, 'turn')} and ${limits.episode_seconds} s` : [],
  );
  return [
    ...(own.length > 0 ? [`Limits of a shift: ${own.join('; ')}`] : []),
    ...(find_level ? [searchText(find_level)] : []),
  ];
}

function searchText({ climb_at }: NonNullable<Plan['find_level']>): string {
  return `A model plays the next level only if it has passed at least ${percent(climb_at)} of the last level's shifts.`;
}

function levelRows({ sample, levels }: LevelLine, plan: Plan): Text[][] {
  const { scaffold } = sample;
  return levels.map(({ scenario, meanScore, overflows, ...passed }) => [
    entrantLabel(sample, plan),
    scaffold,
    scenario,
    linked(passRate(passed), { ...entrantOf(sample), scaffold, scenario }),
    meanScore.toFixed(2),
    incidents({ hits: overflows, of: passed.of }),
  ]);
}

function redrawsText(rows: readonly EpisodeRow[]): string {
  const proven = rows.filter(({ redraws }) => redraws !== undefined);
  const shifts = [...groupBy(proven, ({ scenario, attempt }) => `${attempt} ${scenario}`).values()];
  const failed = total(shifts.map((own) => Math.max(...own.map(({ redraws = 0 }) => redraws))));
  const proof = `The reference passed, and doing nothing scored 0, on ${count(shifts.length, 'shift')}.`;
  return `${proof} Draws that failed this proof and were replaced: ${failed}.`;
}
