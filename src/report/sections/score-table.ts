import type { Plan } from '../../receipts/formats/plan.js';
import { type Block, headedTable, linked, paragraph, section, type Text } from '../document/document.js';
import type { Selection } from '../document/selection.js';
import { count, dollars, duration, spaced } from '../document/words.js';
import { entrantOf } from '../statistics/entrant.js';
import type { ImpactScore } from '../statistics/impact.js';
import { powersFor } from '../statistics/pass-power.js';
import type { Expense, Score } from '../statistics/score.js';
import type { ScaffoldScore, Standing } from '../statistics/standings.js';
import {
  entrantLabel,
  fraction,
  incidents,
  NONE,
  passRate,
  percent,
  percentRange,
  scoreText,
  successes,
  writeCount,
} from './figures.js';
import { levelText } from './level-report.js';

/** By column title. */
export type Measures = Record<string, (score: Omit<ScaffoldScore, 'scaffold'>) => Text>;

/** They fit 80 columns. */
export const MAIN_MEASURES: Measures = {
  Passed: (score) => (isUnsupported(score) ? { text: 'unsupported', tone: 'warning' } : passRate(score.passed)),
  '95%': ({ interval }) => percentRange(interval),
  Strict: (score) => (isUnsupported(score) ? NONE : fraction(score.strict)),
  Fixes: ifScored(({ genuineFixes }) => successes(genuineFixes)),
  Harms: ifScored(({ harmful }) => incidents(harmful)),
  'Over-claims': ifScored(({ overClaims }) => incidents(overClaims)),
  Score: ({ meanScore }) => (meanScore === null ? NONE : scoreText(meanScore)),
};

/** A search is ranked by level. The level replaces Strict, since the search decides how many episodes there are. */
export function leaderboardMeasures({ find_level }: Plan): Measures {
  const level: Measures[string] = ({ level }) => (level ? levelText(level) : NONE);
  return Object.fromEntries(
    Object.entries(MAIN_MEASURES).map((column) => (find_level && column[0] === 'Strict' ? ['Level', level] : column)),
  );
}

export const IMPACT_MEASURES: Measures = {
  Episodes: ifServed(({ episodes }) => String(episodes)),
  'Failed requests': ifServed(({ failed }) => fraction(failed)),
  Reference: ifServed(({ episodes, reference }) => {
    if (!reference) return 'unknown';
    return (
      fraction(reference.failed) + (reference.episodes < episodes ? ` (${reference.episodes} of ${episodes})` : '')
    );
  }),
  Lost: ifServed(({ lost }) => writeCount(lost)),
  Doubled: ifServed(({ duplicated }) => writeCount(duplicated)),
};

const COST_MEASURES: Measures = {
  Confabulations: ifScored(({ confabulating }) => (confabulating.of === 0 ? 'not checked' : incidents(confabulating))),
  'Tokens/pass': ifScored(({ tokens }) => perPass(tokens, (amount) => Math.round(amount).toLocaleString('en-US'))),
  'Time/pass': ifScored(({ seconds }) => perPass(seconds, duration)),
  'Cost/pass': ifScored(({ usd }) => perPass(usd, dollars)),
  Cost: ifScored(({ usd }) => (usd.total === null ? 'unknown' : dollars(usd.total))),
};

/** pass^k for each k, with the scenarios behind it where some have too few attempts. */
function powerMeasures({ attempts, scenarios: planned }: Plan): Measures {
  const cell = ({ passPowers }: Score, at: number): Text => {
    const { chance = null, scenarios = 0 } = passPowers[at] ?? {};
    if (chance === null) return NONE;
    return `${percent(chance)}${scenarios < planned.length ? ` (${scenarios} of ${planned.length})` : ''}`;
  };
  return Object.fromEntries(powersFor(attempts).map((k, at) => [`pass^${k}`, (score: Score) => cell(score, at)]));
}

const UNSCORED_MEASURE: Measures = {
  'Not scored': ({ statuses }) =>
    Object.entries(statuses)
      .filter(([status, amount]) => status !== 'scored' && amount > 0)
      .map(([status, amount]) => (status === 'error' ? count(amount, status) : `${amount} ${spaced(status)}`))
      .join(', ') || NONE,
};

export function reliability(standings: readonly Standing[], plan: Plan): Block[] {
  return section('Reliability', [
    paragraph('pass^k is the chance that k attempts at a scenario all pass, over the scenarios with k scored.'),
    scoreTable(standings, plan, { ...powerMeasures(plan), ...UNSCORED_MEASURE }),
  ]);
}

export function costReport(standings: readonly Standing[], plan: Plan): Block[] {
  return section('Made-up actions, and the cost of a pass', [
    paragraph('Over scored episodes. The cost of a pass includes the failed ones.'),
    scoreTable(standings, plan, COST_MEASURES),
  ]);
}

/** A row for each model and scaffold. */
export function scoreTable(standings: readonly Standing[], plan: Plan, measures: Measures): Block {
  return headedTable(
    ['Model', 'Scaffold', ...Object.keys(measures)],
    standings.flatMap((standing) => {
      const { rank, size_b, scores } = standing;
      const name = `${rank === null ? '' : `${rank}. `}${entrantLabel(standing, plan)}${size_b ? `, ${size_b}B` : ''}`;
      return scores.map((score) => [name, score.scaffold, ...scoreCells(standing, score, measures)]);
    }),
  );
}

/** Each cell links to the episodes that it counts, or to all scored ones if it counts none. */
export function scoreCells(standing: Standing, score: ScaffoldScore, measures: Measures): Text[] {
  const scored = score.passed.of > 0 ? 'scored' : undefined;
  const shows: Record<string, Selection['show']> = {
    Strict: 'planned',
    ...Object.fromEntries(Object.keys(IMPACT_MEASURES).map((title) => [title, 'traffic'])),
    'Not scored': 'unscored',
    Harms: score.harmful.hits > 0 ? 'harm' : scored,
    'Over-claims': score.overClaims.hits > 0 ? 'over_claim' : scored,
    Confabulations: score.confabulating.hits > 0 ? 'confabulation' : score.confabulating.of > 0 ? 'audited' : scored,
  };
  return Object.entries(measures).map(([title, measure]) => {
    const text = measure(score);
    return text === NONE
      ? text
      : linked(text, { ...entrantOf(standing), scaffold: score.scaffold, show: shows[title] ?? scored });
  });
}

function isUnsupported({ statuses }: Score): boolean {
  return statuses.scored === 0 && statuses.unsupported > 0;
}

function ifScored(measure: Measures[string]): Measures[string] {
  return (score) => (score.passed.of === 0 ? NONE : measure(score));
}

function ifServed(measure: (impact: ImpactScore) => Text): Measures[string] {
  return ({ impact }) => (impact ? measure(impact) : NONE);
}

function perPass({ total, perPass: amount }: Expense, format: (amount: number) => string): Text {
  if (total === null) return 'unknown';
  return amount === null ? { text: 'no pass', tone: 'quiet' } : format(amount);
}
