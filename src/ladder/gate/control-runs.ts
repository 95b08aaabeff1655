import type { Action } from '../../core/protocol/actions.js';
import { DEFAULT_SYSTEM, type System } from '../../core/systems.js';
import { UsageError } from '../../core/usage-error.js';
import type { GateRun } from '../../receipts/formats/gate.js';
import { seedsOfOtherCases } from '../../scenarios/cases.js';
import { type Catalog, type Scenario, selectScenarios, soleFaultScenario } from '../../scenarios/catalog.js';
import { controlActions, controlsOfKind, openAnswers } from '../../scenarios/controls.js';
import type { Fault } from '../../scenarios/fault.js';
import { CONSTANT, currentGateRuns, gateControls, gatePlan, IDLE } from '../../scenarios/gate-status.js';
import { requireSystemFor, runsOn } from '../../scenarios/lease-requirements.js';
import { isLookOnly } from '../../scenarios/questions.js';
import type { ControlRule } from '../../scenarios/schema.js';
import { resolveVariant, type Variant } from '../../scenarios/variant.js';
import { jointRuns } from './joint-runs.js';

/** One control on one seed. */
export interface ControlRun {
  /** A fault's id, or a scenario's. */
  subject: string;
  /** Absent for a scenario's run, which no record keeps. */
  fault?: Fault;
  seed: string;
  control: string;
  rule: ControlRule | undefined;
  variant: Variant;
  /** Runs that share this very list are one episode. */
  actions: Action[];
  /** Only for the constant answer, which runs nothing: a seed for each case. */
  cases?: string[];
}

/** Each fault's own controls, then the valid fixes of each scenario in one episode, since faults can interact. */
export async function planControlRuns(
  catalog: Catalog,
  names: readonly string[],
  seeds: readonly string[],
  staleOnly: boolean,
  controls: readonly string[] = [],
  system: System = DEFAULT_SYSTEM,
): Promise<ControlRun[]> {
  const scenarios =
    names.length > 0
      ? selectScenarios(catalog, names)
      : selectScenarios(catalog, [...catalog.faults.keys(), ...catalog.scenarios.keys()]).filter((each) =>
          runsOn(each, system),
        );
  requireSystemFor(scenarios, system);
  const faults = [
    ...new Set(scenarios.flatMap((scenario) => scenario.faults.flatMap(({ id }) => catalog.faults.get(id) ?? []))),
  ];
  requireControls(faults, controls);
  const runs: ControlRun[] = [];
  const held = new Map<string, GateRun[]>();
  for (const fault of staleOnly ? faults : [])
    held.set(
      fault.id,
      (await currentGateRuns(catalog.base, fault)).filter((run) => run.system === system && run.problems.length === 0),
    );
  const holds = ({ subject, seed, control }: Pick<ControlRun, 'subject' | 'seed' | 'control'>): boolean =>
    held.get(subject)?.some((run) => run.seed === seed && run.control === control) ?? false;
  const coveredSeeds = ({ id }: Fault): string[] =>
    (held.get(id) ?? []).flatMap(({ seed, control }) =>
      control === IDLE && holds({ subject: id, seed, control: 'reference' }) ? seed : [],
    );
  const incidents = scenarios.filter((each) => each.path !== undefined && each.faults.every(({ stack }) => stack));
  const alone = faults.filter(({ id }) => !incidents.some((each) => each.faults.some((fault) => fault.id === id)));
  for (const seed of seeds) {
    runs.push(...alone.flatMap((fault) => faultRuns(catalog, fault, seed)));
    const combined = staleOnly ? [] : scenarios.filter((each) => each.faults.length > 1 && !incidents.includes(each));
    runs.push(...combined.flatMap((each) => scenarioRuns(each, seed)));
  }
  runs.push(...incidents.flatMap((each) => jointRuns(each, seeds, coveredSeeds)));
  // The constant answer is graded on the evidence of the reference.
  const wanted = controls.includes(CONSTANT) ? [...controls, 'reference'] : controls;
  return runs.filter((run) => !holds(run) && (wanted.length === 0 || wanted.includes(run.control)));
}

function requireControls(faults: readonly Fault[], controls: readonly string[]): void {
  const known = new Set(faults.flatMap(gateControls));
  for (const name of controls)
    if (!known.has(name)) throw new UsageError(`There is no control called ${name}. Use ${[...known].join(', ')}.`);
}

export function turnsOf({ actions, variant }: ControlRun): Action[][] {
  const turns = actions.map((action) => [action]);
  return [...turns, [{ kind: 'finish', summary: 'The control has run.', claims: [], ...openAnswers(variant) }]];
}

function faultRuns(catalog: Catalog, fault: Fault, gatedSeed: string): ControlRun[] {
  return gatePlan(fault, gatedSeed).map(({ seed, control }) => {
    const variant = resolveVariant(soleFaultScenario(catalog, fault), seed, 1);
    const actions =
      control in fault.controls ? variant.faults.flatMap((part) => controlActions(variant, part, control)) : [];
    const cases = control === CONSTANT && isLookOnly(fault) ? [seed, ...seedsOfOtherCases(fault, seed)] : undefined;
    return { subject: fault.id, fault, seed, control, rule: fault.controls[control], variant, actions, cases };
  });
}

function scenarioRuns(scenario: Scenario, seed: string): ControlRun[] {
  const variant = resolveVariant(scenario, seed, 1);
  const allHave = (kind: string): boolean =>
    scenario.faults.every(({ controls }) => Object.values(controls).some((rule) => rule.kind === kind));
  return (['reference', 'alternative'] as const).filter(allHave).map((kind) => {
    const actions = variant.faults.flatMap((part) =>
      controlActions(variant, part, controlsOfKind(part.definition, kind)[0] ?? kind),
    );
    return { subject: scenario.id, seed, control: kind, rule: { kind }, variant, actions };
  });
}
