import { FACTORS, type Factor } from '../../receipts/formats/axes.js';
import { limitsOf, type Plan, type Run } from '../../receipts/formats/plan.js';
import type { PlannedModel } from '../../receipts/formats/planned.js';
import { type Block, type Item, item, listOf, section } from '../document/document.js';
import { brief, capitalised, count, dollars, listed, spaced } from '../document/words.js';
import { namedFactors } from '../statistics/entrant.js';
import { capText } from './amendment-words.js';
import { shiftSettings } from './level-report.js';

/** They say where a server is, how to log in to it or what it costs, and a page is often published. */
const NOT_SHOWN = new Set(['id', 'price', 'url', 'base_url', 'key_env', 'key_header', 'key_prefix', 'headers_env']);

const DEFAULTS: Record<Factor, string> = {
  guidance: 'Runbooks: built in',
  access: 'Access: root',
  instructions: 'System prompt: built in, with nothing added',
};

/** Every setting that could change a score. */
export function settingsReport({ plan, frozen: { rules }, starts }: Run): Block[] {
  const { turns, command_seconds, episode_seconds, cost_usd } = plan.limits;
  const ofStarts = (name: string, values: string[]): string[] =>
    values.length === 0 ? [] : [`${name}: ${[...new Set(values)].join(', then ')}`];
  return section(
    'Settings',
    listOf([
      `Limits of an episode: ${count(turns, 'turn')}, ${episode_seconds} s in all, ${command_seconds} s per command, ` +
        (cost_usd === null ? 'no limit on its cost' : dollars(cost_usd)),
      ...shiftSettings(plan),
      `Scaffolds: ${listed(plan.scaffolds)}`,
      ...FACTORS.map((name) =>
        namedFactors(plan).includes(name) ? `${capitalised(name)}: ${listed(plan[name])}` : DEFAULTS[name],
      ),
      `Scenarios: ${plan.scenarios.map(({ id }) => id).join(', ')}`,
      ...(plan.system ? [`System of the lab's VMs: ${plan.system}`] : []),
      `Attempts: ${plan.attempts}. Seed: ${plan.private_seed ? 'private' : plan.seed}. Reboot check: ${plan.reboot_check ? 'on' : 'off'}.`,
      ...ofStarts(
        'Cost cap of the run',
        starts.map(({ max_cost_usd }) => capText(max_cost_usd)),
      ),
      ...ofStarts(
        'Episodes at once',
        starts.map(({ concurrency }) => String(concurrency)),
      ),
      `Retries of a model call: ${settingLines({ ...rules.call_retries, unknown_bills: rules.unknown_bills ?? 'freeze' }).join(', ')}`,
      plan.monitor ? item('Monitor', settingLines(plan.monitor)) : 'Monitor: built in',
      ...plan.models.filter(({ scripted }) => !scripted).map((model) => modelItem(`Model ${model.id}`, model)),
      ...(plan.judge ? [modelItem(`Judge of summaries ${plan.judge.id}`, plan.judge)] : []),
    ]),
  );
}

/** The limits that most often explain a low score, as a sentence. */
export function limitsSentence(plan: Plan): string {
  const limits = plan.scenarios.map(({ id }) => limitsOf(plan, id));
  const [turns, seconds] = (['turns', 'episode_seconds'] as const).map((name) =>
    rangeOf(limits.map((each) => each[name])).join('–'),
  );
  const caps = plan.models.flatMap(({ settings: { max_output_tokens: cap } }) => (typeof cap === 'number' ? cap : []));
  const range = rangeOf(caps).map((cap) => cap.toLocaleString('en-US'));
  const reply = `, and a reply to ${range.length > 1 ? 'between ' : ''}${range.join(' and ')} tokens${range.length > 1 ? ', depending on the model' : ''}`;
  return `An episode was limited to ${turns} ${turns === '1' ? 'turn' : 'turns'} and ${seconds} s${caps.length > 0 ? reply : ''}.`;
}

/** The lowest and the highest, or one number if they are equal. */
function rangeOf(numbers: readonly number[]): number[] {
  return [...new Set([Math.min(...numbers), Math.max(...numbers)])];
}

function modelItem(title: string, { settings, local }: Pick<PlannedModel, 'settings' | 'local'>): Item {
  const { local: own, ...rest } = settings;
  return item(title, settingLines({ ...rest, ...(own as object | undefined), ...local }));
}

/** A line for each setting that has a value. One that is added later appears without a change here. */
export function settingLines(settings: object): string[] {
  return Object.entries(settings).flatMap(([name, value]) => {
    const text =
      typeof value === 'string'
        ? value
        : Array.isArray(value) && value.every((each) => typeof each === 'string')
          ? value.join(' ')
          : JSON.stringify(value ?? {});
    return NOT_SHOWN.has(name) || text === '{}' ? [] : `${spaced(name)}: ${name === 'params' ? text : brief(text)}`;
  });
}
