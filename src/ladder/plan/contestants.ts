import type { Budget, Model } from '../../core/protocol/model.js';
import { type Scaffold, scaffoldNameSchema } from '../../core/protocol/scaffold.js';
import { UsageError } from '../../core/usage-error.js';
import type { Player } from '../../episode/player.js';
import { connectModel } from '../../players/model/connect.js';
import { modelPlayer } from '../../players/model/model-player.js';
import type { ModelSpec } from '../../players/model/spec.js';
import { followRunbooks, RUNBOOK_CONTROL } from '../../players/runbook/follower.js';
import { controlScript } from '../../players/script/control-script.js';
import { type Script, scriptPlayer } from '../../players/script/script-player.js';
import type { MonitorSettings } from '../../receipts/formats/plan.js';
import { CONTROL_NAMES } from '../../scenarios/controls.js';
import type { Variant } from '../../scenarios/variant.js';
import type { Pages } from './factors.js';
import { SCAFFOLDS } from './scaffolds.js';

/** One entry under a ladder's `models`. It gives a new player for each episode. */
export interface Contestant {
  id: string;
  /** Only for a model behind an API. */
  model?: Model;
  playerFor(episode: PlayerSetup): Player;
}

export interface PlayerSetup {
  scaffold: string;
  variant: Variant;
  pages: Pages;
  monitor?: MonitorSettings;
  budgetFor(model: Model): Budget;
}

export async function connectContestant(spec: ModelSpec): Promise<Contestant> {
  const { id } = spec;
  if (spec.api !== 'script') {
    const model = await connectModel(spec);
    return { id, model, playerFor: (setup) => modelPlayer(model, scaffoldOf(setup), setup.budgetFor(model)) };
  }
  const known = [...CONTROL_NAMES, RUNBOOK_CONTROL] as const;
  const control = known.find((name) => name === spec.name);
  if (control === undefined)
    throw new UsageError(`There is no control ${id}. Choose from ${known.map((name) => `script/${name}`).join(', ')}.`);
  const scriptFor = ({ variant, pages, monitor }: PlayerSetup): Script =>
    control === RUNBOOK_CONTROL
      ? followRunbooks(variant, pages, monitor?.kind ?? 'built-in')
      : controlScript(control, variant);
  return { id, playerFor: (setup) => scriptPlayer(id, scaffoldOf(setup), scriptFor(setup)) };
}

function scaffoldOf({ scaffold }: PlayerSetup): Scaffold {
  return SCAFFOLDS[scaffoldNameSchema.parse(scaffold)];
}
