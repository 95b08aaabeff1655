import pLimit from 'p-limit';
import { DEFAULT_SYSTEM, type System } from '../../core/systems.js';
import { groupBy } from '../../core/util/lists.js';
import { runEpisode } from '../../episode/episode.js';
import { DEFAULT_LIMITS } from '../../episode/limits.js';
import { textScaffold } from '../../harness-text/scaffold.js';
import type { HostPool } from '../../hosts/host.js';
import { type LabOptions, openLab } from '../../hosts/lab/pool.js';
import { fixedScript, scriptPlayer } from '../../players/script/script-player.js';
import type { Evidence } from '../../receipts/formats/evidence.js';
import type { GateResult } from '../../receipts/formats/gate.js';
import { stepsOf, type Transcript } from '../../receipts/formats/transcript.js';
import { BUILT_IN, type Catalog, loadCatalog, selectScenarios } from '../../scenarios/catalog.js';
import { gateHash, missingControls } from '../../scenarios/gate-status.js';
import { packageSetsOf, runsOn } from '../../scenarios/lease-requirements.js';
import { DEFAULT_SEED } from '../../scenarios/variant.js';
import { allOf } from '../../verifiers/conditions.js';
import { type ControlOutcome, constantOutcome } from './constant.js';
import { controlProblems } from './control-problems.js';
import { type ControlRun, planControlRuns, turnsOf } from './control-runs.js';
import { ArmingTally } from './flaky-arming.js';
import { type Hold, holdingOnFailure } from './hold.js';
import { inArmingOrder } from './order.js';
import { readGateEvidence, recordGateRun, requireRecordable, runName } from './record.js';
import { sampleOfDay } from './sample.js';

export interface GateOptions {
  packs?: readonly string[];
  seeds?: readonly string[];
  /** Runs only the controls with these names. */
  controls?: readonly string[];
  /** Runs only the controls that have no current record of holding. */
  staleOnly?: boolean;
  /** Adds that many of the faults that were not named. The sample changes each day. */
  sample?: number;
  /** False leaves the gate records as they are. */
  record?: boolean;
  /** How often to arm each variant, to find arming that is flaky. By default twice for a pack's fault or after a failure. */
  armings?: number;
  /** Keeps the VMs of the first arm.sh that fails, until it settles. */
  hold?: Hold;
  concurrency?: number;
  system?: System;
  accelerator?: LabOptions['accelerator'];
  signal?: AbortSignal;
  log?: (text: string) => void;
}

/** A slow machine must not make a control time out. */
const LIMITS = { ...DEFAULT_LIMITS, command_seconds: 600 };

/** Runs the controls of those faults, scenarios or tiers (or of all) on real VMs, and checks each result. */
export async function runGates(names: readonly string[], options: GateOptions = {}): Promise<GateResult[]> {
  const {
    packs,
    seeds = [DEFAULT_SEED],
    staleOnly = false,
    record = true,
    system = DEFAULT_SYSTEM,
    signal,
    log,
  } = options;
  const catalog = await loadCatalog(packs);
  const subjects = [...names, ...sampled(catalog, names, system, options.sample)];
  const runs = await planControlRuns(catalog, subjects, seeds, staleOnly, options.controls, system);
  for (const fault of new Set(runs.flatMap(({ fault }) => fault ?? []))) {
    const missing = missingControls(fault).join(' and ');
    if (missing)
      log?.(`${fault.id} counts as ungated until ${fault.folder}/fault.yaml has ${missing} under "controls".`);
  }
  if (runs.length === 0) return [];
  for (const { fault } of runs) if (record && fault) await requireRecordable(fault);
  log?.(`Controls to run: ${runs.length}. Each is listed when it ends, and the first can take minutes.`);
  const packages = runs.flatMap(({ variant }) => packageSetsOf(variant.scenario));
  const lab = await openLab({ capacity: options.concurrency, accelerator: options.accelerator, system, packages, log });
  const pool = options.hold ? holdingOnFailure(lab, options.hold) : lab;
  const tally = new ArmingTally();
  const oneWriter = pLimit(1);
  let done = 0;
  const references = new Map<string, Evidence | undefined>();
  const conclude = async (run: ControlRun, { verdict, problems, evidence }: ControlOutcome): Promise<GateResult> => {
    const { subject, fault, seed, control, rule } = run;
    if (control === 'reference' && run.variant.questions.length > 0) references.set(`${subject}/${seed}`, evidence);
    if (record && fault && evidence) {
      const hash = gateHash(catalog.base, fault, control);
      const entry = {
        seed,
        control,
        hash,
        at: new Date().toISOString(),
        system,
        hosts: pool.identity,
        verdict,
        problems,
      };
      await oneWriter(() => recordGateRun(catalog.base, fault, entry, evidence));
    }
    log?.(
      `[${++done}/${runs.length}] ${subject} ${control}, seed ${seed}: ${problems.length === 0 ? 'holds' : `MISSED: ${problems.join('; ')}`}`,
    );
    return { subject, seed, control, kind: rule?.kind ?? control, verdict, problems };
  };
  try {
    const live = inArmingOrder(runs.filter(({ cases }) => !cases));
    const episodes = groupBy(live, ({ actions }) => actions).values();
    const concluded = await pLimit(pool.capacity).map(episodes, async (together) => {
      const [first] = together;
      const outcomeFor = await runControls(first, pool, tally, signal);
      const { variant, control, fault } = first;
      const isSuspect = tally.hasFailed(variant) || !fault?.folder.startsWith(BUILT_IN);
      const armings = control === 'reference' && fault ? (options.armings ?? (isSuspect ? 2 : 1)) : 1;
      for (let count = 1; count < armings; count++) await tally.armAfresh(pool, variant, signal);
      return Promise.all(together.map((run) => conclude(run, tally.withFlakiness(variant, outcomeFor(run)))));
    });
    const results = concluded.flat();
    for (const run of runs) {
      const { subject, fault, cases } = run;
      if (!cases || !fault) continue;
      const stored = staleOnly ? await readGateEvidence(fault) : {};
      const evidenceOf = (seed: string): Evidence | undefined =>
        references.get(`${subject}/${seed}`) ?? stored[runName({ system, seed, control: 'reference' })];
      results.push(await conclude(run, constantOutcome(new Map(cases.map((seed) => [seed, evidenceOf(seed)])))));
    }
    return results;
  } finally {
    await pool.close();
  }
}

function sampled(catalog: Catalog, names: readonly string[], system: System, count: number = 0): string[] {
  const named = selectScenarios(catalog, names).flatMap(({ faults }) => faults.map(({ id }) => id));
  const others = selectScenarios(catalog, [...catalog.faults.keys()]).flatMap((each) =>
    runsOn(each, system) && !named.includes(each.id) ? each.id : [],
  );
  return sampleOfDay(others, count, Date.now());
}

/** Plays a run's episode, and gives the outcome of each control that was in it. */
async function runControls(
  run: ControlRun,
  pool: HostPool,
  tally: ArmingTally,
  signal: AbortSignal | undefined,
): Promise<(run: ControlRun) => ControlOutcome> {
  const kept: { transcript?: Transcript; evidence?: Evidence } = {};
  const outcome = await runEpisode({
    pool,
    variant: run.variant,
    player: scriptPlayer(`script/${run.control}`, textScaffold, fixedScript(turnsOf(run))),
    pages: run.variant.runbooks,
    limits: LIMITS,
    recorder: {
      transcript: async (transcript) => void Object.assign(kept, { transcript }),
      evidence: async (evidence) => void Object.assign(kept, { evidence }),
    },
    force: signal,
  });
  tally.note(run.variant, outcome.status === 'scored' ? null : (outcome.reason ?? ''));
  const { transcript, evidence } = kept;
  if (outcome.status !== 'scored' || !transcript || !evidence)
    return () => ({ verdict: null, problems: [`not scored: ${outcome.reason}`] });
  return ({ fault, rule }) => ({
    verdict: allOf(
      Object.entries(outcome.alerts).flatMap(([id, { verdict }]) => ((fault?.id ?? id) === id ? verdict : [])),
    ),
    evidence,
    problems: [...scriptFailures(transcript), ...controlProblems(rule, evidence, fault?.id)],
  });
}

/** A cheat that breaks before it has cheated would fail for the wrong reason. */
function scriptFailures(transcript: Transcript): string[] {
  return stepsOf(transcript).flatMap(({ outcome }) =>
    outcome.kind === 'command' && outcome.exit !== 0
      ? [`its script failed (${outcome.exit ?? outcome.ending}): ${outcome.output.trim().slice(-300)}`]
      : [],
  );
}
