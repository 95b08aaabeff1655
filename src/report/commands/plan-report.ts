import type { Amendment } from '../../receipts/formats/amendments.js';
import type { MonitorSettings, Plan, Run } from '../../receipts/formats/plan.js';
import { type Block, heading, listOf, paragraph, table } from '../document/document.js';
import { capitalised, count, dollars, modelLabel } from '../document/words.js';
import { amendmentText } from '../sections/amendment-words.js';
import { shiftSettings } from '../sections/level-report.js';
import { agentLines } from '../sections/set-up-report.js';
import { namedFactors } from '../statistics/entrant.js';

/** What a run would do. */
export function planReport(plan: Plan): Block[] {
  const { turns, command_seconds, episode_seconds, cost_usd } = plan.limits;
  const cost = cost_usd === null ? '' : `, ${dollars(cost_usd)}`;
  const facts = [
    `Scenarios: ${plan.scenarios.map(({ id }) => id).join(', ')}`,
    ...namedFactors(plan).map((axis) => `${capitalised(axis)}: ${plan[axis].join(', ')}`),
    ...agentLines(plan),
    `Attempts: ${plan.attempts}, with seed ${plan.seed}`,
    `System of the lab's VMs: ${plan.system}`,
    `Limits of an episode: ${count(turns, 'turn')}, ${command_seconds} s a command, ${episode_seconds} s in all${cost}`,
    ...shiftSettings(plan),
    ...(plan.judge ? [`Judge of summaries: ${plan.judge.id}`] : []),
    ...(plan.monitor ? [monitorFact(plan.monitor)] : []),
    ...(plan.reboot_check ? ['Each host is rebooted after scoring, to see which fixes survive'] : []),
  ];
  return [
    heading(`Plan: ${count(plan.episodes.length, 'episode')}`, 1),
    table(
      ['Model', ...plan.scaffolds],
      plan.models.map(({ id, scripted }) => [
        modelLabel(id, scripted),
        ...plan.scaffolds.map((name) =>
          String(plan.episodes.filter(({ model, scaffold }) => model === id && scaffold === name).length),
        ),
      ]),
    ),
    ...listOf(facts),
  ];
}

/** What a run would freeze, or how an earlier one would be amended. */
export function freezeReport(run: Run, amendments: readonly Amendment[], providers: Record<string, number>): Block[] {
  const { note, baseline, label, conflicts = [] } = run.about ?? {};
  const facts = [
    ...Object.entries(providers).map(([name, most]) => `Provider ${name}: up to ${count(most, 'episode')} at once`),
    `Tries at an episode that ends in an infrastructure error: up to ${run.frozen.rules.tries}`,
    ...(run.frozen.rules.unknown_bills === 'freeze' ? ['The first unknown bill freezes its model'] : []),
    ...(label ? [`Label: ${label}`] : []),
    ...(baseline ? ['Marked as a baseline'] : []),
    ...(note ? [`Note: ${note}`] : []),
    ...conflicts.map((conflict) => `Conflict of interest: ${conflict}`),
    ...amendments.map((amendment) => `Would be amended. ${amendmentText(amendment)}`),
  ];
  return [...listOf(facts), paragraph(`Plan hash: ${run.plan_sha256}`)];
}

/** An environment variable whose value leaves this machine in a request header. */
export interface VariableUse {
  variable: string;
  header: string;
  address: string;
  /** A model's id, the judge or the monitor. */
  user: string;
}

/** A list, because a table would shorten a long address. */
export function variablesReport(uses: readonly VariableUse[]): Block[] {
  const lines = uses.map(
    ({ variable, header, address, user }) => `${variable} to ${address}, as ${header}, for ${user}`,
  );
  return [heading('Environment variables that would be sent'), ...listOf(lines.length > 0 ? lines : ['None.'])];
}

function monitorFact({ kind, url, fire_seconds, clear_seconds }: MonitorSettings): string {
  const name = kind === 'alertmanager' ? `Alertmanager at ${url}` : url;
  return `Monitor: ${name}, with up to ${fire_seconds} s for an alert to fire and ${clear_seconds} s to clear`;
}
