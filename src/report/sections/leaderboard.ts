import type { Plan } from '../../receipts/formats/plan.js';
import { type Block, heading, listOf } from '../document/document.js';
import { DIVISIONS, type Division, type Standing } from '../statistics/standings.js';
import { causeList } from './gap-report.js';
import { IMPACT_MEASURES, leaderboardMeasures, scoreTable } from './score-table.js';

const IMPACT_NOTES = [
  'Reference is the failed requests of the scripted repair on the same variants.',
  'More actions bring more requests, so compare the counts, not the shares.',
  'Lost and Doubled count writes that a customer was told had succeeded.',
];

/** A table for each division, and then the impact. */
export function leaderboard(standings: readonly Standing[], plan: Plan): Block[] {
  const tables = divisionsOf(standings, plan).flatMap(({ division, title, members }) => [
    heading(title, 3),
    scoreTable(members, plan, leaderboardMeasures(plan)),
    ...(division === 'undriven' ? causeList(members, plan) : []),
  ]);
  return [...tables, ...impactReport(standings, plan)];
}

/** Nothing unless a scored episode had traffic. */
export function impactReport(standings: readonly Standing[], plan: Plan): Block[] {
  const served = standings.map((standing) => ({ ...standing, scores: standing.scores.filter(({ impact }) => impact) }));
  if (served.every(({ scores }) => scores.length === 0)) return [];
  return [
    heading('Impact on customers', 3),
    scoreTable(served, plan, IMPACT_MEASURES),
    ...listOf(IMPACT_NOTES.map((text) => ({ text, tone: 'quiet' }))),
  ];
}

/** Each division that has a member, in the order in which they are shown. */
export function divisionsOf(
  standings: readonly Standing[],
  plan: Plan,
): { division: Division; title: string; members: Standing[] }[] {
  const titles: Record<Division, string> = {
    ranked: `Ranked by ${plan.find_level ? 'level' : 'pass rate'}${plan.scaffolds.length === 1 ? '' : ' in the best scaffold'}`,
    incomplete: `Not ranked: ${plan.find_level ? 'the search has not ended' : 'a scenario or a scaffold has no score'}`,
    undriven: 'Not ranked: in every scaffold, most replies ran nothing',
    reference: 'For reference, not ranked',
    unsandboxed: 'Not ranked: these agents had no sandbox, so they could read the answers',
    outside: 'Shell users, not ranked',
    scripted: 'Scripted controls, not ranked',
  };
  return DIVISIONS.flatMap((division) => {
    const members = standings.filter((standing) => standing.division === division);
    return members.length === 0 ? [] : { division, title: titles[division], members };
  });
}
