import type { Model } from '../../core/protocol/model.js';
import { DEFAULT_SYSTEM } from '../../core/systems.js';
import { UsageError } from '../../core/usage-error.js';
import { requireLabFor } from '../../episode/access.js';
import type { LabelledHost } from '../../episode/monitor/host-labels.js';
import { requireWatchedHost } from '../../episode/monitor/preflight.js';
import type { HostPool } from '../../hosts/host.js';
import { type HostInventory, sshEntriesOf } from '../../hosts/inventory.js';
import { memoryShortfall } from '../../hosts/lab/memory.js';
import type { LabOptions } from '../../hosts/lab/pool.js';
import { openHosts } from '../../hosts/open-hosts.js';
import type { Start } from '../../receipts/formats/plan.js';
import { isPending } from '../../receipts/formats/results.js';
import { packageSetsOf } from '../../scenarios/lease-requirements.js';
import type { Account } from './budget.js';
import { CHECK, checkModels } from './check-models.js';
import type { RunContext } from './context.js';
import type { Executor } from './executor.js';
import type { RunInputs } from './inputs.js';
import { unloadLocalModel } from './local-models.js';
import { playTry } from './play-try.js';
import { prepareAgents } from './prepare-agents.js';
import { requireFleetsFit } from './unfit-scenarios.js';

export interface OpenedExecutor {
  executor: Executor;
  facts: Pick<Start, 'hosts' | 'concurrency' | 'workers'>;
  /** Called once the start is in `run.json`. */
  onBegun?(): void;
}

/** Checks the models in `due` and opens the hosts. If the run is stopped: `stopped` during the check, null after it. */
export type OpenExecutor = (
  context: RunContext,
  due: ReadonlySet<string>,
) => Promise<OpenedExecutor | 'stopped' | null>;

export function openHostsFor(
  { monitor, scenarios, plan, agents }: RunInputs,
  inventory: HostInventory | undefined,
  options: LabOptions,
  signal: AbortSignal,
): Promise<HostPool | null> {
  requireLabFor(plan.access, inventory);
  const { system = DEFAULT_SYSTEM } = plan;
  if (system !== DEFAULT_SYSTEM && sshEntriesOf(inventory).length > 0)
    throw new UsageError(`The system ${system} is a guest of the lab. Your own hosts run their own, so leave it out.`);
  const vet = (host: LabelledHost): Promise<void> => requireWatchedHost(monitor, host);
  return openHosts(
    inventory,
    { ...options, system, reservesCores: agents.length > 0, packages: scenarios.flatMap(packageSetsOf), vet },
    signal,
  );
}

export function openLocalExecutor(
  inputs: RunInputs,
  inventory: HostInventory | undefined,
  lab: Pick<LabOptions, 'capacity' | 'accelerator'>,
): OpenExecutor {
  return async ({ folder, budget, signal, force, log }, due) => {
    const pending = new Set(folder.results.episodes.filter(isPending).map(({ scenario }) => scenario));
    const toPlay = { seed: inputs.seed, scenarios: inputs.scenarios.filter(({ id }) => pending.has(id)) };
    // With only the lab, the answer is known before a model is called or an image is built.
    if (!inventory) requireFleetsFit(toPlay, { fleetShortfall: memoryShortfall });
    try {
      inputs.agentPlayers = await prepareAgents(inputs, inventory, [folder.path], { signal, log });
    } catch (error) {
      if (signal.aborted) return 'stopped';
      throw error;
    }
    const accountOf = (model: Model): Account => budget.account(model, CHECK, signal);
    if ((await checkModels(inputs, due, accountOf, { signal, log })) === 'stopped') return 'stopped';
    await unloadLocalModel(inputs);
    const pool = await openHostsFor(inputs, inventory, { ...lab, log }, signal);
    if (!pool) return null;
    try {
      requireFleetsFit(toPlay, pool);
    } catch (error) {
      await pool.close();
      throw error;
    }
    const executor: Executor = {
      capacity: pool.capacity,
      acquire: async (key, stop) => ({ play: (recorder) => playTry(inputs, pool, key, recorder, stop, force) }),
      releaseModel: (model) => unloadLocalModel(inputs, model),
      close: () => pool.close(),
    };
    return { executor, facts: { hosts: pool.identity, concurrency: pool.capacity } };
  };
}
