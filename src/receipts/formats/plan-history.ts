import type { Amendment } from './amendments.js';
import type { Plan, Run } from './plan.js';
import { idAtRevision } from './planned.js';
import type { EpisodeKey } from './results.js';

type Amended = Pick<Run, 'plan' | 'amendments'>;

/** The plan as it was frozen. A change that no amendment accounts for stays in it, and so shows in its hash. */
export function originalPlan({ plan, amendments }: Amended): Plan {
  return amendments.reduceRight(takeBack, plan);
}

/** The episodes that were planned until their scenario was corrected. */
export function supersededEpisodes({ plan, amendments }: Amended): EpisodeKey[] {
  const superseded: EpisodeKey[][] = [];
  let earlier = plan;
  for (const amendment of amendments.toReversed()) {
    earlier = takeBack(earlier, amendment);
    if (amendment.kind === 'correction')
      superseded.unshift(earlier.episodes.filter(({ scenario }) => scenario === amendment.was.id));
  }
  return superseded.flat();
}

/** Every episode that can have a folder in the run: the planned ones, then the superseded. */
export function allEpisodes(run: Amended): EpisodeKey[] {
  return [...run.plan.episodes, ...supersededEpisodes(run)];
}

function takeBack(plan: Plan, amendment: Amendment): Plan {
  switch (amendment.kind) {
    case 'models':
      return {
        ...plan,
        models: plan.models.filter(({ id }) => !amendment.added.includes(id)),
        episodes: plan.episodes.filter(({ model }) => !amendment.added.includes(model)),
      };
    case 'attempts':
      return {
        ...plan,
        attempts: amendment.was,
        episodes: plan.episodes.filter(({ attempt }) => attempt <= amendment.was),
      };
    case 'fire_seconds':
      return { ...plan, monitor: plan.monitor && { ...plan.monitor, fire_seconds: amendment.was } };
    case 'correction': {
      const { was } = amendment;
      return {
        ...plan,
        scenarios: plan.scenarios.map((scenario) => (scenario.id === was.id ? was : scenario)),
        episodes: plan.episodes.map((key) =>
          key.scenario === was.id ? { ...key, id: idAtRevision(key.id, was.revision) } : key,
        ),
      };
    }
    default:
      return plan;
  }
}
