import { readFile, writeFile } from 'node:fs/promises';
import { NOT_ARMED } from '../../episode/ending.js';
import { runEpisode } from '../../episode/episode.js';
import { textScaffold } from '../../harness-text/scaffold.js';
import { type HostPool, NoHostError } from '../../hosts/host.js';
import { Cache } from '../../hosts/lab/cache.js';
import { controlScript } from '../../players/script/control-script.js';
import { scriptPlayer } from '../../players/script/script-player.js';
import { hashesOf } from '../../receipts/folder/copies.js';
import type { Evidence, Proof } from '../../receipts/formats/evidence.js';
import type { Limits } from '../../receipts/formats/transcript.js';
import { isArmingFailure } from '../../scenarios/arming.js';
import type { Scenario } from '../../scenarios/catalog.js';
import { drawShift } from '../../scenarios/shift/shift.js';
import { resolveVariant, type Variant } from '../../scenarios/variant.js';
import { idleProblem, referenceProblem } from '../../verifiers/proof.js';
import { TRAFFIC_REVISION } from '../../verifiers/traffic/grade-traffic.js';
import { checkFiles, scenarioFiles } from '../plan/frozen-files.js';

export interface ProofSetup {
  pool: HostPool;
  signal: AbortSignal;
  onProgress(doing: string): void;
}

const MOST_DRAWS = 5;
/** Wide, so that a busy machine cannot fail a proof. */
const LIMITS: Limits = { turns: 1000, command_seconds: 600, episode_seconds: 86_400, cost_usd: null };
const FILE = 'proof.json';

/** A control's evidence, or else why it proves nothing. */
type ControlResult = { evidence: Evidence } | { problem: string };

/** The seed's first draw that the reference passes and that doing nothing fails. It rejects if there is none. */
export async function provenShift(
  setup: ProofSetup,
  scenario: Scenario,
  seed: string,
  attempt: number,
): Promise<{ variant: Variant; proof: Proof }> {
  const rejected: string[] = [];
  while (rejected.length < MOST_DRAWS) {
    const variant = resolveVariant(drawShift(scenario, seed, attempt, rejected.length), seed, attempt);
    const reference = await controlResult(setup, variant, 'reference');
    const idle = 'problem' in reference ? reference : await controlResult(setup, variant, 'idle');
    if ('problem' in idle) rejected.push(idle.problem);
    else if ('evidence' in reference)
      return { variant, proof: { reference: reference.evidence, idle: idle.evidence, rejected } };
  }
  throw new Error(`none of ${MOST_DRAWS} draws of this shift passed its proof: ${rejected.join(' | ')}`);
}

/** The reference's episode on an incident, for its impact. Undefined if it does not pass. */
export async function referenceOn(setup: ProofSetup, variant: Variant): Promise<Proof | undefined> {
  const result = await controlResult(setup, variant, 'reference');
  return 'evidence' in result ? { reference: result.evidence, rejected: [] } : undefined;
}

/** It is played once and kept in the cache, whatever it shows, so that every player gets the same draw. */
async function controlResult(
  setup: ProofSetup,
  variant: Variant,
  control: 'reference' | 'idle',
): Promise<ControlResult> {
  const { key, alerts, checks, permissions, scenario } = variant;
  const files = hashesOf({ ...(await scenarioFiles(scenario)), ...checkFiles() });
  const inputs = [control, setup.pool.identity, TRAFFIC_REVISION, scenario.id, key, alerts, checks, permissions, files];
  const cache = new Cache();
  const make = async (folder: string): Promise<void> =>
    writeFile(cache.path(folder, FILE), JSON.stringify(await playControl(setup, variant, control)));
  const { name } = await cache.ensure('proof', inputs, make, setup);
  return JSON.parse(await readFile(cache.path(name, FILE), 'utf8'));
}

/** It rejects after an error that says nothing about the variant, such as a crashed VM. */
async function playControl(
  { pool, signal, onProgress }: ProofSetup,
  variant: Variant,
  control: 'reference' | 'idle',
): Promise<ControlResult> {
  let evidence: Evidence | undefined;
  const { status, reason } = await runEpisode({
    pool,
    variant,
    player: scriptPlayer(`script/${control}`, textScaffold, controlScript(control, variant)),
    pages: variant.runbooks,
    limits: LIMITS,
    recorder: {
      transcript: async () => {},
      evidence: async (latest) => {
        evidence = latest;
      },
    },
    onProgress: (doing) => onProgress(`script/${control} plays it first: ${doing}`),
    signal,
    force: signal,
  });
  if (status === 'scored' && evidence) {
    const problem = control === 'reference' ? referenceProblem(evidence) : idleProblem(evidence);
    return problem === undefined ? { evidence } : { problem };
  }
  if (reason && (isArmingFailure(reason) || reason.startsWith(NOT_ARMED))) return { problem: reason };
  throw status === 'not_run'
    ? new NoHostError(reason ?? '')
    : new Error(`script/${control} could not play it: ${reason}`);
}
