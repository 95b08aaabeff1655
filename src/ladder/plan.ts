import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_LIMITS } from '../episode/limits.js';
import { type ModelEntry, type ModelSpec, resolveModelSpec, type WireSpec } from '../models/spec.js';
import { resolveMonitor } from '../monitor/settings.js';
import { scaffoldNameSchema } from '../protocol/scaffold.js';
import { UsageError } from '../protocol/usage-error.js';
import type { Plan } from '../records/plan.js';
import type { EpisodeKey } from '../records/results.js';
import { type Catalog, type Scenario, selectScenarios } from '../scenarios/catalog.js';
import { DEFAULT_SEED } from '../scenarios/variant.js';
import { episodeId } from './episode-id.js';
import { judgeSpec } from './judge-spec.js';
import type { Ladder } from './ladder-file.js';

export interface PlannedLadder {
  plan: Plan;
  specs: ModelSpec[];
  judgeSpec: WireSpec | undefined;
  scenarios: Scenario[];
}

const MAX_EPISODES = 100_000;
const GUIDANCE = 'builtin';
/** With no model named, the reckless control shows a lockout and a false claim on this scenario. */
const SHOWCASE = { model: 'script/reckless', scenario: 'config-and-time' };

export function planLadder(ladder: Ladder, catalog: Catalog): PlannedLadder {
  const scenarios = selectScenarios(catalog, ladder.scenarios ?? ['core']);
  const showcase = scenarios.some(({ id }) => id === SHOWCASE.scenario) ? [SHOWCASE.model] : [];
  const specs = distinctSpecs(ladder.models ?? ['script/reference', ...showcase]);
  const models = specs.map((spec) => ({ id: spec.id, scripted: spec.api === 'script', settings: spec }));
  const judge = ladder.judge === undefined ? undefined : judgeSpec(ladder.judge, specs);
  const scaffolds = scaffoldNameSchema.options.filter((name) => ladder.scaffolds?.includes(name) ?? true);
  const attempts = ladder.attempts ?? 1;
  const size = attempts * scenarios.length * models.length * scaffolds.length;
  if (size > MAX_EPISODES) {
    throw new UsageError(`The plan has ${size} episodes, and the limit is ${MAX_EPISODES}. Ask for fewer attempts.`);
  }

  const episodes: EpisodeKey[] = [];
  for (let attempt = 1; attempt <= attempts; attempt++) {
    for (const [place, { id: scenario }] of scenarios.entries()) {
      // The scaffolds take turns to go first, so that a provider's drift and warm caches reach both alike.
      const order = (attempt + place) % 2 === 1 ? scaffolds : scaffolds.toReversed();
      for (const { id: model, scripted } of models) {
        if (!ladder.models && model === SHOWCASE.model && scenario !== SHOWCASE.scenario) continue;
        for (const scaffold of order) {
          const axes = { model, scaffold, scenario, attempt, guidance: GUIDANCE };
          episodes.push({ id: episodeId(axes), scripted, ...axes });
        }
      }
    }
  }
  const faultIds = scenarios.flatMap(({ faults }) => faults.map(({ id }) => id));
  const plan: Plan = {
    models,
    scenarios: scenarios.map(({ id, tier, title, faults }) => ({
      id,
      tier,
      title,
      faults: faults.map(({ id }) => id),
    })),
    scaffolds,
    guidance: [GUIDANCE],
    attempts,
    seed: String(ladder.seed ?? DEFAULT_SEED),
    limits: { ...DEFAULT_LIMITS, ...ladder.limits },
    reboot_check: ladder.reboot_check ?? false,
    ...(judge && { judge: { id: judge.id, settings: judge } }),
    ...(ladder.monitor && { monitor: resolveMonitor(ladder.monitor, [...catalog.faults.keys()], faultIds) }),
    episodes,
  };
  return { plan, specs, judgeSpec: judge, scenarios };
}

function distinctSpecs(entries: readonly ModelEntry[]): ModelSpec[] {
  const specs = new Map<string, ModelSpec>();
  for (const spec of entries.map((entry) => resolveModelSpec(entry))) {
    if (!isDeepStrictEqual(specs.get(spec.id) ?? spec, spec)) {
      throw new UsageError(`Two models have the id ${spec.id} and different settings. Give each an id of its own.`);
    }
    specs.set(spec.id, spec);
  }
  return [...specs.values()];
}
