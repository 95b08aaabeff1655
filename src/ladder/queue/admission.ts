import { changes } from '../../receipts/folder/differences.js';
import type { Plan, Run, Start, WorkerRecord } from '../../receipts/formats/plan.js';
import type { Report } from './messages.js';
import { differing } from './offer.js';

/** Refuses a worker whose lab image or local models differ from the run's. In a new run, the first worker sets them. */
export function requireAlike(run: Run, accepted: readonly WorkerRecord[], report: Report): void {
  const frozen = [...run.starts, ...accepted].map(labImageOf).findLast(Boolean);
  const own = labImageOf(report);
  const found = [
    ...(frozen && own && frozen !== own
      ? [
          `the lab image: the run has ${frozen}, the worker ${own}. Copy the run's image with lab export and lab import.`,
        ]
      : []),
    ...plannedModels(run.plan).flatMap(({ id, local }) =>
      local && report.local[id] ? changes(`model ${id}, `, local, report.local[id]) : [],
    ),
  ];
  if (found.length > 0) throw differing(found);
}

export function freezeLocalModels(run: Run, { local }: Report): void {
  for (const model of plannedModels(run.plan)) if (local[model.id]) model.local ??= local[model.id];
}

/** Lists the workers' hosts as a run without a queue would: the user's own first, and then the lab. */
export function hostsOf(workers: readonly WorkerRecord[]): string {
  const all = [...new Set(workers.flatMap(partsOf))];
  return [...all.filter(isOwnHost), ...all.filter((part) => !isOwnHost(part))].join(', ');
}

export function plannedModels({ models, judge }: Plan): NonNullable<Plan['judge']>[] {
  return judge ? [...models, judge] : models;
}

function labImageOf(of: Pick<Start, 'hosts'>): string | undefined {
  return partsOf(of).find((part) => !isOwnHost(part));
}

/** A user's host is written as `NAME (SYSTEM)`. */
function partsOf({ hosts }: Pick<Start, 'hosts'>): string[] {
  return hosts.split(/(?<=\)), /);
}

function isOwnHost(part: string): boolean {
  return part.endsWith(')');
}
