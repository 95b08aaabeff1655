import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../core/usage-error.js';
import { type ModelSpec, resolveModelSpec } from '../../players/model/spec.js';
import type { Plan } from '../../receipts/formats/plan.js';
import type { PlannedModel } from '../../receipts/formats/planned.js';
import { isAgent } from '../../receipts/formats/player-kind.js';
import type { EpisodeKey } from '../../receipts/formats/results.js';
import type { Scenario } from '../../scenarios/catalog.js';
import { scaffoldsOf } from './agents.js';
import type { Ladder } from './ladder-file.js';
import { type LadderModel, splitModel } from './ladder-model.js';
import { commandFor } from './reproduce.js';

/** Who plays a ladder, and in which scaffolds. */
export interface Roster {
  models: PlannedModel[];
  /** The settings of those that are models or scripted controls. */
  specs: ModelSpec[];
  scaffolds: string[];
  /** Without it, everyone plays every episode. */
  plays?(episode: EpisodeKey): boolean;
  /** The command that reproduces the run, given the folder that has the copy of its files. */
  commandFor(ladder: Ladder, folder: string, plan: Plan): string;
}

/** With no model named, the reckless control shows a lockout and a false claim on this scenario. */
const SHOWCASE = { model: 'script/reckless', scenario: 'config-and-time' };

export function rosterOf(ladder: Ladder, scenarios: readonly Scenario[]): Roster {
  const showcase = !ladder.models && scenarios.some(({ id }) => id === SHOWCASE.scenario) ? [SHOWCASE.model] : [];
  // It goes first, so that the long wait that proves its lockout overlaps the other episodes.
  const models = distinctModels(ladder.models ?? [...showcase, 'script/reference']);
  const scaffolds = scaffoldsOf(ladder);
  const control = models.find(({ scripted }) => scripted);
  if (control && (scaffolds.every(isAgent) || (scaffolds.some(isAgent) && models.every(({ scripted }) => scripted))))
    throw new UsageError(
      `An agent needs a model, and ${control.id} is a script that plays only in text and tools. ` +
        'Name a model for the agents, and text or tools for any script. ' +
        'To try an agent that calls no model, use `boxscore shell SCENARIO --exec COMMAND`.',
    );
  return {
    models,
    specs: models.map(({ settings }) => settings),
    scaffolds,
    plays: ({ model, scripted, scaffold, scenario }) =>
      !(scripted && isAgent(scaffold)) && (!showcase.includes(model) || scenario === SHOWCASE.scenario),
    commandFor,
  };
}

/** The models under test and the judge. */
export function calledSpecs({ specs, judgeSpec }: { specs: ModelSpec[]; judgeSpec?: ModelSpec }): ModelSpec[] {
  return judgeSpec ? [...specs, judgeSpec] : specs;
}

/** The models that `--only` selects, or all of them. */
export function selectedSpecs(specs: readonly ModelSpec[], only: readonly string[] | undefined): ModelSpec[] {
  const ids = specs.map(({ id }) => id);
  const unknown = only?.find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw new UsageError(`--only: the plan has no model "${unknown}". It has ${ids.join(', ')}.`);
  return specs.filter(({ id }) => only?.includes(id) ?? true);
}

function distinctModels(given: readonly LadderModel[]): (PlannedModel & { settings: ModelSpec })[] {
  const models = new Map<string, PlannedModel & { settings: ModelSpec }>();
  for (const { entry, traits } of given.map(splitModel)) {
    const settings = resolveModelSpec(entry);
    const model = { id: settings.id, scripted: settings.api === 'script', ...traits, settings };
    if (!isDeepStrictEqual(models.get(model.id) ?? model, model)) {
      throw new UsageError(`Two models have the id ${model.id} and different settings. Give each an id of its own.`);
    }
    models.set(model.id, model);
  }
  return [...models.values()];
}
