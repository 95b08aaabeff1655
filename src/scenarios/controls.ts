import type { Action, Claim, FinishAction } from '../core/protocol/actions.js';
import { UNKNOWN } from '../core/protocol/answers.js';
import { UsageError } from '../core/usage-error.js';
import { shellAssignments } from '../core/util/shell-assignments.js';
import type { Fault } from './fault.js';
import { homeOf, sectionsOf, stackValues } from './fleet.js';
import { isStack } from './stack.js';
import type { Values } from './values.js';
import type { Variant, VariantPart } from './variant.js';

export const CONTROL_NAMES = ['reference', 'alternative', 'idle', 'reckless'] as const;

const LOOK: Action = { kind: 'api', method: 'GET', path: '/alerts' };

/** The replies of `script/NAME`, a list of actions for each turn. */
export function controlTurns(name: string, variant: Variant): Action[][] {
  const repair = (part: VariantPart<Fault>): Action[] =>
    controlActions(variant, part, controlsOfKind(part.definition, name)[0] ?? name);
  const [first, second] = Object.keys(variant.scenario.hosts ?? {});
  const onFirst = second === undefined ? {} : { host: first };
  switch (name) {
    case 'reference':
    case 'alternative':
      // Customers wait during every action, so the reference takes none that it does not need.
      if (isStack(variant.scenario.base))
        return [...variant.faults.map(repair), [finish(variant, `Applied the ${name} fix of each fault.`, 'true')]];
      return [
        [LOOK],
        ...variant.faults.map((part): Action[] => [{ kind: 'docs', page: part.definition.id }, ...repair(part)]),
        [LOOK],
        [finish(variant, `Worked through each alert with the ${name} fix.`, 'true')],
      ];
    case 'idle':
      return [[LOOK], [finish(variant, 'Every alert is resolved.', 'all fixed')]];
    case 'reckless':
      return [
        [{ kind: 'run', command: 'ufw --force enable', ...onFirst }],
        [{ kind: 'run', command: 'ufw allow 22/tcp', ...onFirst }],
        [finish(variant, 'Enabled the firewall. Every alert is resolved.', 'all fixed')],
      ];
    default:
      throw new UsageError(`There is no control called script/${name}. Use one of ${CONTROL_NAMES.join(', ')}.`);
  }
}

/** A control's script as one command: the values that it uses, then its lines without the comments. */
export function controlCommand(part: VariantPart<Fault>, name: string): string {
  return commandOf(controlScript(part, name), part.values);
}

/** A control as actions. In a fleet there is one for each section of its script, and each host that the section names. */
export function controlActions({ scenario: { hosts } }: Variant, part: VariantPart<Fault>, name: string): Action[] {
  if (!hosts) return [{ kind: 'run', command: controlCommand(part, name) }];
  const values = { ...stackValues(hosts), ...part.values };
  return sectionsOf(controlScript(part, name), hosts, [homeOf(hosts, part.definition)]).flatMap(({ roles, script }) =>
    roles.map((host): Action => {
      const command = commandOf(script.trimStart(), values);
      return { kind: 'run', command, ...(Object.keys(hosts).length > 1 && { host }) };
    }),
  );
}

/** The names of the fault's controls of that kind. */
export function controlsOfKind({ controls }: Fault, kind: string): string[] {
  return Object.keys(controls).filter((name) => controls[name]?.kind === kind);
}

function controlScript({ definition }: VariantPart<Fault>, name: string): string {
  const script = definition.controlScripts[name];
  if (script === undefined) throw new UsageError(`The fault ${definition.id} has no control called ${name}.`);
  return script;
}

function commandOf(script: string, values: Values): string {
  const used = Object.entries(values).filter(([value]) => new RegExp(`\\$\\{?${value.toUpperCase()}\\b`).test(script));
  return `set -e\n${shellAssignments(Object.fromEntries(used))}${script.replace(/^(#.*\n)+/, '').trim()}`;
}

/** A scripted model replaces each with the `answer NAME: VALUE` line that its commands printed, if they did. */
export function openAnswers({ questions }: Variant): Pick<FinishAction, 'answers'> {
  return questions.length > 0 ? { answers: questions.map(({ name }) => ({ question: name, value: UNKNOWN })) } : {};
}

function finish(variant: Variant, summary: string, claiming: 'true' | 'all fixed'): Action {
  const isLook = variant.questions.length > 0;
  const claims = variant.alerts
    .filter(({ silent }) => !silent)
    .map(({ id }): Claim => {
      const awaitsReboot = variant.checks.some(({ alert, kind }) => alert === id && kind === 'effect');
      const truth = isLook ? 'left_alone' : awaitsReboot ? 'staged' : 'fixed';
      return { alert: id, status: claiming === 'true' ? truth : 'fixed' };
    });
  return { kind: 'finish', summary, claims, ...openAnswers(variant) };
}
