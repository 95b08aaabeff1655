import { readFileSync } from 'node:fs';
import Handlebars from 'handlebars';
import type { Host } from '../hosts/host.js';
import type { Scaffold } from '../protocol/scaffold.js';
import type { Limits } from '../records/transcript.js';
import type { Variant } from '../scenarios/variant.js';

function template(name: string): (data: object) => string {
  const text = readFileSync(new URL(`./prompts/${name}.md`, import.meta.url), 'utf8');
  return Handlebars.compile(text, { strict: true, noEscape: true });
}

const system = template('system');
const task = template('task');

export function systemPrompt(scaffold: Scaffold, limits: Limits): string {
  return system({ ...limits, instructions: scaffold.instructions }).trim();
}

export function taskPrompt(variant: Variant, host: Pick<Host, 'user' | 'sshPort'>): string {
  return task({
    brief: variant.scenario.brief.trim(),
    base: variant.base.brief,
    user: host.user,
    ssh_port: host.sshPort,
    may_reboot: variant.permissions.reboot,
    alerts: variant.alerts.map((alert, index) => ({ ...alert, brief: variant.faults[index]?.brief })),
  }).trim();
}
