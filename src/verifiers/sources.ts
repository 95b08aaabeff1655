import type { Condition } from '../records/checks.js';
import { probeScript } from './inside.js';
import { isInside } from './prober.js';
import { harmProbes, requestsFor } from './requests.js';

/** Stands for the probes that are written in TypeScript. Raise it when one would read the same host differently. */
export const OUTSIDE_PROBES_REVISION = 1;

/** The text of every probe that an episode with these conditions runs, by name. */
export function probeSources(conditions: readonly Condition[]): Record<string, string> {
  const requests = [...requestsFor(conditions), ...harmProbes('after')];
  const scripted = requests.filter((request) => isInside(request) || request.probe === 'new_port');
  const lends = requests.some(({ probe }) => probe === 'password_login') ? ['lend_password'] : [];
  const names = [...new Set([...scripted.map(({ probe }) => probe), ...lends])].sort();
  return {
    outside: String(OUTSIDE_PROBES_REVISION),
    ...Object.fromEntries(names.map((name) => [name, probeScript(name)])),
  };
}
