import { UsageError } from '../../core/usage-error.js';
import { agentGuards } from '../../episode/monitor/agent.js';
import { type LabOptions, openLabUnlessStopped } from '../../hosts/lab/pool.js';
import { findEpisode } from '../../receipts/folder/find-episode.js';
import { readEpisode, readFactorText, readRow, readRun } from '../../receipts/folder/stored-run.js';
import type { Evidence } from '../../receipts/formats/evidence.js';
import type { Grade } from '../../receipts/formats/grade.js';
import { limitsOf, type MonitorSettings } from '../../receipts/formats/plan.js';
import { allEpisodes } from '../../receipts/formats/plan-history.js';
import { playerKindOf } from '../../receipts/formats/player-kind.js';
import type { Replay } from '../../receipts/formats/replay.js';
import { loadCatalog } from '../../scenarios/catalog.js';
import { packageSetsOf } from '../../scenarios/lease-requirements.js';
import { missingFaults, storedVariant } from '../../scenarios/stored-variant.js';
import { resolveVariant, type Variant } from '../../scenarios/variant.js';
import { gradeEvidence } from '../../verifiers/grade.js';
import { gradeChanges } from '../regrade/changes.js';
import { attribute } from './attribute.js';
import { replayOnHost } from './replay-on-host.js';

export interface ReplayOptions {
  packs?: readonly string[];
  accelerator?: LabOptions['accelerator'];
  /** Ends the VM, and the replay then rejects. */
  signal?: AbortSignal;
  log?: (text: string) => void;
}

/** Runs an episode's recorded commands on a fresh lab host, and grades it after each. It calls no model and writes no receipt. */
export async function replayEpisode(folder: string, id: string, options: ReplayOptions = {}): Promise<Replay> {
  const { packs, accelerator, signal = new AbortController().signal, log } = options;
  const run = await readRun(folder);
  const { plan, starts } = run;
  const episode = findEpisode(allEpisodes(run), id);
  if (!playerKindOf(episode).recordsEveryCommand)
    throw new UsageError(
      `${folder} is from boxscore shell, which does not record every command, so it cannot be replayed.`,
    );
  const original = await readRow(folder, episode.id);
  const { evidence, transcript } = await readEpisode(folder, episode.id);
  const catalog = await loadCatalog(packs);
  const gone = missingFaults(catalog, evidence);
  if (gone.length > 0) {
    throw new UsageError(`There is no fault ${gone.join(' or ')} any more. If it is in a pack, name that with --pack.`);
  }
  const variant = storedVariant(catalog, asItArrived(evidence), plan.seed, episode.attempt);
  // The receipts lack a private seed, so the values that it would pick today are unknown.
  const notes = valueNotes(
    plan.private_seed ? variant : resolveVariant(variant.scenario, plan.seed, episode.attempt),
    evidence,
  );
  const agent = plan.monitor?.agent;
  if (agent) notes.push("The lab does not run the monitor's agent, so its guards are left out on both sides.");
  for (const note of notes) log?.(note);

  const packages = packageSetsOf(variant.scenario);
  const pool = await openLabUnlessStopped({ capacity: 1, accelerator, system: plan.system, packages, log }, signal);
  if (pool === null) throw signal.reason;
  try {
    // What follows a + covers the added packages of the whole run, and not of this scenario alone.
    const imageOf = (identity: string): string | undefined => identity.split('+')[0];
    if (!starts.some(({ hosts }) => imageOf(hosts) === imageOf(pool.identity)))
      notes.push("The lab's image differs from the run's.");
    const { steps, end, commands } = await replayOnHost({
      pool,
      variant,
      access: { name: episode.access, sudoers: await readFactorText(folder, run, 'access', episode.access) },
      transcript,
      limits: limitsOf(plan, episode.scenario),
      answers: evidence.answers,
      signal,
      log,
    });
    if (steps.length < commands) {
      notes.push(`The host was lost, so only ${steps.length} of the ${commands} commands ran.`);
    }
    const differences =
      original?.status === 'scored' ? gradeChanges(agent ? gradeWithout(agent, evidence) : original, end) : null;
    return { episode, notes, steps, end, ...attribute(steps, end), differences };
  } finally {
    await pool.close();
  }
}

/** A shift's faults come with the same actions as they did, whatever the replayed commands repair. */
function asItArrived(evidence: Evidence): Evidence {
  const alerts = evidence.alerts.map(({ arrives, from_action = Number.MAX_SAFE_INTEGER, ...alert }) => ({
    ...alert,
    arrives: arrives && { by_action: from_action, masked: arrives.masked },
  }));
  return { ...evidence, alerts };
}

function gradeWithout(agent: NonNullable<MonitorSettings['agent']>, evidence: Evidence): Grade {
  const ids = agentGuards(agent).map(({ id }) => id);
  return gradeEvidence({ ...evidence, checks: evidence.checks.filter(({ id }) => !ids.includes(id)) });
}

/** The commands name the recorded values, so those win over what the seed picks today. */
function valueNotes({ base, faults }: Variant, evidence: Evidence): string[] {
  return [base, ...faults].flatMap(({ definition: { id }, values }) => {
    const stored = evidence.values[id] ?? {};
    return Object.keys({ ...stored, ...values }).flatMap((name) => {
      const [was, now] = [stored[name], values[name]];
      if (was === now) return [];
      if (was === undefined) return `${id} has gained the value "${name}", so the host may differ from the original.`;
      if (now === undefined) return `${id} no longer has the value "${name}", so commands that name ${was} may fail.`;
      return `The seed now picks ${now} for "${name}" of ${id}. The replay keeps the recorded ${was}.`;
    });
  });
}
