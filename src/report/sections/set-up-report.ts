import { FACTORS } from '../../receipts/formats/axes.js';
import type { Plan, Run } from '../../receipts/formats/plan.js';
import { type Block, heading, listOf } from '../document/document.js';
import { capitalised, count } from '../document/words.js';
import { checkoutText, machineText } from './amendment-words.js';

/** What was frozen before the first call. */
export function setUpReport({ plan_sha256, created_at, frozen, plan }: Run): Block[] {
  const { tries, excluding_causes } = frozen.rules;
  const facts = [
    `Plan hash: ${plan_sha256}`,
    `Frozen at ${created_at} by boxscore ${frozen.boxscore}, ${checkoutText(frozen)}`,
    `Checks ${frozen.checks_sha256.slice(0, 12)}, prompts ${frozen.prompts_sha256.slice(0, 12)}, hosts ${frozen.image ?? 'never opened'}`,
    ...FACTORS.flatMap((factor) =>
      Object.entries(plan[`${factor}_sha256`] ?? {}).map(
        ([name, hash]) => `${capitalised(factor)} ${name}: ${hash.slice(0, 12)}`,
      ),
    ),
    ...agentLines(plan),
    `Machine: ${machineText(frozen.machine)}`,
    `Only infrastructure errors are retried: an episode is played up to ${count(tries, 'time')} each time the run is started. ` +
      `Triage can exclude episodes for these causes: ${excluding_causes.join(', ')}.`,
  ];
  return [heading('Set-up'), ...listOf(facts)];
}

export function agentLines({ agents = {} }: Plan): string[] {
  return Object.entries(agents).map(([name, { preset, version, exec_sha256, sandboxed }]) => {
    const program = preset ? `${preset} ${version}` : `a command with the hash ${exec_sha256?.slice(0, 12)}`;
    return `Agent ${name}: ${program}, ${sandboxed ? 'in a sandbox' : 'without a sandbox'}`;
  });
}
