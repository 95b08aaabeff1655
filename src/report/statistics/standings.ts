import type { PlayedIn } from '../../core/protocol/scaffold.js';
import { groupBy } from '../../core/util/lists.js';
import type { Plan, Run } from '../../receipts/formats/plan.js';
import type { PlannedModel } from '../../receipts/formats/planned.js';
import { isUnsandboxed, type PlayerKind, playerKindOf } from '../../receipts/formats/player-kind.js';
import type { EpisodeRow, Results } from '../../receipts/formats/results.js';
import { type Entrant, entrantOf, factorsKey } from './entrant.js';
import { type Gap, gapsOf, widthOf } from './gap.js';
import { withReferenceImpact } from './impact.js';
import { type Level, levelLines, levelOrder } from './level.js';
import { type Score, scoreOf } from './score.js';
import { shareOf } from './tally.js';

/** In the order in which they are shown. Only the first has ranks. */
export const DIVISIONS = [
  'ranked',
  'incomplete',
  'undriven',
  'reference',
  'unsandboxed',
  'outside',
  'scripted',
] as const;
export type Division = (typeof DIVISIONS)[number];

/** It has a `level` only in a search for the level, once a shift has been scored. */
export type ScaffoldScore = Score & { scaffold: PlayedIn; level?: Level };

/** One model under one set of factors, in every scaffold. Agents without a sandbox get a standing of their own. */
export interface Standing extends Entrant {
  size_b: number | null;
  division: Division;
  /** Among those under the same factors, by the pass rate in the best scaffold, or in a search by its level. Equals share a rank. */
  rank: number | null;
  /** Null when nothing was scored. */
  best: PlayedIn | null;
  scores: ScaffoldScore[];
  /** One for every two scaffolds. */
  gaps: Gap[];
  /** The widest of them. */
  gap: Gap | null;
}

export interface ScoredRun {
  run: Run;
  results: Results;
}

/** Every number of the leaderboard, as plain data. It depends on nothing but the plan and the rows. */
export function standingsOf({ run: { plan }, results }: ScoredRun): Standing[] {
  return [...groupBy(withReferenceImpact(results.episodes), factorsKey).values()].flatMap((rows) => {
    const played = rows.filter((row) => row.status === 'scored' && !row.scripted && !isUnsandboxed(plan, row.scaffold));
    const field = new Set(played.map(({ scenario }) => scenario)).size;
    const byModel = groupBy(rows, ({ model }) => model);
    return ranked(plan.models.flatMap((model) => modelStandings(model, byModel.get(model.id) ?? [], plan, field)));
  });
}

function modelStandings(model: PlannedModel, rows: readonly EpisodeRow[], plan: Plan, field: number): Standing[] {
  const [sample] = rows;
  if (!sample) return [];
  const allGaps = gapsOf(rows);
  const byScaffold = groupBy(rows, ({ scaffold }) => scaffold);
  const planned = plan.scaffolds.filter((name) => !model.scripted || byScaffold.has(name));
  // An agent without a sandbox could have read the answers, so its score must not raise the model's rank.
  return [false, true].flatMap((isOpen): Standing[] => {
    const scores = planned
      .filter((scaffold) => isUnsandboxed(plan, scaffold) === isOpen)
      .map((scaffold) => scaffoldScore(scaffold, byScaffold.get(scaffold) ?? [], plan));
    if (scores.length === 0) return [];
    const gaps = allGaps.filter(({ scaffolds }) => scaffolds.some((name) => isUnsandboxed(plan, name)) === isOpen);
    const standing: Standing = {
      ...entrantOf(sample),
      size_b: model.size_b ?? null,
      division: isOpen
        ? 'unsandboxed'
        : divisionOf(playerKindOf(sample), model, scores, plan.find_level ? null : field),
      rank: null,
      best: bestOf(scores)?.scaffold ?? null,
      // Two scaffolds are easy to compare in a fixed order. More are listed best first.
      scores: scores.length > 2 ? bestFirst(scores) : scores,
      gaps,
      gap: gaps.toSorted((one, other) => widthOf(other) - widthOf(one))[0] ?? null,
    };
    return [standing];
  });
}

function scaffoldScore(scaffold: PlayedIn, rows: readonly EpisodeRow[], plan: Plan): ScaffoldScore {
  const score = { scaffold, ...scoreOf(rows, plan.attempts) };
  const [line] = plan.find_level ? levelLines(rows, plan) : [];
  if (!line) return score;
  const { kind, level, low, high } = line.estimate;
  return { ...score, level: { kind, level, low, high } };
}

/** In a search, a stronger model goes on to harder shifts, so its pass rate can be the lower one. */
function meritOf(score: ScaffoldScore | undefined): number {
  if (!score || score.passed.of === 0) return -1;
  return score.level ? levelOrder(score.level) : shareOf(score.passed);
}

export function bestScore({ scores, best }: Standing): ScaffoldScore | undefined {
  return scores.find(({ scaffold }) => scaffold === best);
}

/** Of equals, the one with more scored episodes comes first. */
function bestFirst(scores: readonly ScaffoldScore[]): ScaffoldScore[] {
  return scores.toSorted((one, other) => meritOf(other) - meritOf(one) || other.passed.of - one.passed.of);
}

function bestOf(scores: readonly ScaffoldScore[]): ScaffoldScore | undefined {
  return bestFirst(scores).find(({ passed }) => passed.of > 0);
}

/** `field` is how many scenarios any model was scored on. A rate over fewer is not comparable. It is null in a search, which must have ended instead. */
function divisionOf(
  kind: PlayerKind,
  model: PlannedModel,
  scores: readonly ScaffoldScore[],
  field: number | null,
): Division {
  if (!kind.isRanked) return kind.name === 'script' ? 'scripted' : 'outside';
  if (model.reference) return 'reference';
  if (scores.every(({ undriven }) => undriven)) return 'undriven';
  const eachWasTried = scores.every(({ statuses }) => statuses.scored + statuses.unsupported > 0);
  const isComparable =
    field === null
      ? scores.every(({ statuses }) => statuses.error + statuses.not_run === 0)
      : bestOf(scores)?.scenarios.length === field;
  return eachWasTried && isComparable ? 'ranked' : 'incomplete';
}

function ranked(standings: readonly Standing[]): Standing[] {
  const merit = (standing: Standing): number => meritOf(bestScore(standing));
  const place = ({ division }: Standing): number => DIVISIONS.indexOf(division);
  const sorted = standings.toSorted((one, other) => place(one) - place(other) || merit(other) - merit(one));
  const merits = sorted.map(merit);
  return sorted.map((standing) =>
    standing.division === 'ranked' ? { ...standing, rank: 1 + merits.indexOf(merit(standing)) } : standing,
  );
}
