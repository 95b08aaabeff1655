import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../protocol/usage-error.js';
import type { Plan } from '../records/plan.js';

/** Refuses to mix two measurements in one folder. The order in which things were named does not matter. */
export function requireSamePlan(folder: string, frozen: Plan, asked: Plan): void {
  const [was, now] = [aspects(frozen), aspects(asked)];
  const differences = Object.keys(was)
    .filter((name) => was[name] !== now[name])
    .map((name) => `${name}: was ${was[name]}, now ${now[name]}`);
  for (const model of asked.models) {
    const earlier = frozen.models.find(({ id }) => id === model.id)?.settings ?? model.settings;
    const changed = Object.keys({ ...earlier, ...model.settings }).filter(
      (name) => !isDeepStrictEqual(earlier[name], model.settings[name]),
    );
    if (changed.length > 0) differences.push(`${model.id} has another ${changed.join(', ')}`);
  }
  if (frozen.judge?.id === asked.judge?.id && !isDeepStrictEqual(frozen.judge, asked.judge))
    differences.push('the judge has other settings');
  differences.push(...monitorDifferences(frozen, asked));
  if (differences.length === 0) return;
  throw new UsageError(
    `${folder} holds a different plan (${differences.join('; ')}). ` +
      'Repeat the first command to carry that run on, or give another --out.',
  );
}

/** The docs may move, and an alert that never fired may be given longer: neither changes what is measured. */
function monitorDifferences({ monitor: was }: Plan, { monitor: now }: Plan): string[] {
  if (!was || !now) return [];
  const changed = (Object.keys({ ...was, ...now }) as (keyof typeof was)[])
    .filter((name) => name !== 'docs' && name !== 'fire_seconds' && !isDeepStrictEqual(was[name], now[name]))
    .map((name) => (name === 'docs_sha256' ? 'docs' : name));
  return changed.length > 0 ? [`the monitor differs in ${changed.toSorted().join(', ')}`] : [];
}

function aspects(plan: Plan): Record<string, string> {
  const list = (names: readonly string[]): string => names.toSorted().join(', ');
  return {
    models: list(plan.models.map(({ id }) => id)),
    scenarios: list(plan.scenarios.map(({ id, faults }) => `${id} [${faults.join(' ')}]`)),
    scaffolds: list(plan.scaffolds),
    guidance: list(plan.guidance),
    attempts: String(plan.attempts),
    seed: plan.seed,
    judge: plan.judge?.id ?? 'none',
    monitor: plan.monitor?.kind ?? 'built-in',
    reboot_check: String(plan.reboot_check ?? false),
    episodes: String(plan.episodes.length),
    ...Object.fromEntries(Object.entries(plan.limits).map(([name, value]) => [`limits.${name}`, String(value)])),
  };
}
