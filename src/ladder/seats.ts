import type { Outsider } from '../episode/outside/outsider.js';
import { connectModel } from '../models/connect.js';
import { reactingModel } from '../models/reacting.js';
import { scriptedModel } from '../models/scripted.js';
import type { ModelSpec } from '../models/spec.js';
import type { Model } from '../protocol/model.js';
import { UsageError } from '../protocol/usage-error.js';
import type { MonitorSettings } from '../records/plan.js';
import { followRunbooks, RUNBOOK_CONTROL } from '../runbooks/follower.js';
import { CONTROL_NAMES, controlTurns } from '../scenarios/controls.js';
import type { Variant } from '../scenarios/variant.js';
import type { Pages } from './guidance.js';

/** Whoever plays an episode: a model behind an API, a control whose script depends on the variant, or an outsider. */
export type Seat = ModelSeat | { id: string; model?: undefined; outsider: Outsider };

interface ModelSeat {
  id: string;
  /** Absent for a control. */
  model?: Model;
  modelFor(variant: Variant, pages: Pages, monitor?: MonitorSettings): Model;
}

export async function takeSeat(spec: ModelSpec): Promise<ModelSeat> {
  if (spec.api !== 'script') {
    const model = await connectModel(spec);
    return { id: spec.id, model, modelFor: () => model };
  }
  if (spec.name === RUNBOOK_CONTROL) {
    return {
      id: spec.id,
      modelFor: (variant, pages, monitor) =>
        reactingModel(spec.id, () => followRunbooks(variant, pages, monitor?.kind ?? 'built-in')),
    };
  }
  const control = CONTROL_NAMES.find((name) => name === spec.name);
  if (control === undefined) {
    const known = [...CONTROL_NAMES, RUNBOOK_CONTROL].map((name) => `script/${name}`).join(', ');
    throw new UsageError(`There is no control ${spec.id}. Choose from ${known}.`);
  }
  return { id: spec.id, modelFor: (variant) => scriptedModel(spec.id, controlTurns(control, variant)) };
}
