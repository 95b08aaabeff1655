import type { Job } from 'bullmq';
import type { Log } from '../../core/log.js';
import type { Budget, Model } from '../../core/protocol/model.js';
import { UsageError } from '../../core/usage-error.js';
import { linkAbort } from '../../core/util/linked-abort.js';
import type { HostPool } from '../../hosts/host.js';
import type { HostInventory } from '../../hosts/inventory.js';
import type { LabOptions } from '../../hosts/lab/pool.js';
import type { EpisodeKey, EpisodeOutcome } from '../../receipts/formats/results.js';
import { episodeLabel } from '../../report/sections/failures.js';
import { loadCatalog } from '../../scenarios/catalog.js';
import type { AgentSpec } from '../plan/agents.js';
import { ownCheckout, thisMachine } from '../plan/machine-info.js';
import { checkModels } from '../run/check-models.js';
import type { TryRecorder } from '../run/executor.js';
import { connectLadder, type RunInputs } from '../run/inputs.js';
import { prepareLocalModels, unloadLocalModel } from '../run/local-models.js';
import { openHostsFor } from '../run/open-executor.js';
import { playTry } from '../run/play-try.js';
import { prepareAgents } from '../run/prepare-agents.js';
import { unfitScenarios } from '../run/unfit-scenarios.js';
import { plannedModels } from './admission.js';
import type { ControllerClient } from './controller-client.js';
import {
  type AccountName,
  dispatch,
  endFor,
  type Handlers,
  JOBS,
  type Jobs,
  type Offer,
  type Report,
} from './messages.js';
import { ladderFrom } from './offer.js';
import { Patched } from './patch.js';
import { requirePermissions, type WorkerPermissions } from './permissions.js';

interface WorkerSetup extends Pick<LabOptions, 'capacity' | 'accelerator'> {
  inventory: HostInventory | undefined;
  packs: readonly string[];
  /** The agents that a run may use. It reads their files anew for each run. */
  offeredAgents(): Promise<AgentSpec[]>;
  permissions: WorkerPermissions;
  log: Log;
}

/** Carries out a worker's jobs for one run. Leaving the run ends its tries, and with them all spending. */
export class JobRunner {
  played = 0;
  interrupted = 0;
  private readonly jobs = new Map<string, Promise<void>>();
  private readonly stopping = new AbortController();
  private readonly stopped: AbortSignal;
  private inputs: RunInputs | undefined;
  private pool: HostPool | null = null;
  private readonly handlers: Handlers<Jobs> = {
    // Whatever kept it from joining would do so again.
    join: (offer) => this.join(offer).catch(({ message }: Error) => Promise.reject(new UsageError(message))),
    check: ({ models }) => this.check(models),
    ping: async () => {},
    try: (key) => this.play(key),
    stop: async () => void this.stop(),
  };

  constructor(
    private readonly client: ControllerClient,
    private readonly setup: WorkerSetup,
  ) {
    this.stopped = linkAbort(this.stopping.signal, client.ended).signal;
  }

  /** A job comes again after a stall or a restart of Redis. That takes a new lock, and does not repeat the work. */
  async process({ id = '', name, data }: Job): Promise<void> {
    if (!this.jobs.has(id) && !this.stopped.aborted) this.jobs.set(id, this.run(id, name, data));
    await this.jobs.get(id);
  }

  /** Grades the tries whose model has finished, and leaves the run. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.jobs.values());
    this.client.end({ reason: 'it was stopped' });
  }

  /** Call it after leaving the run. Ending the hosts at once frees a try that is waiting for one. */
  async close(): Promise<void> {
    const { pool } = this;
    await Promise.all([pool?.close(), ...this.jobs.values()]);
    if (!pool) await this.pool?.close();
    if (this.inputs) await unloadLocalModel(this.inputs);
  }

  private async run(job: string, name: string, data: unknown): Promise<void> {
    try {
      const result = await dispatch(JOBS, this.handlers, { name, data });
      // The controller gives what a stop cut short to another worker, once this one has left.
      if (!this.stopped.aborted || (name === 'try' && result)) await this.client.request('finish', { job, result });
    } catch (error) {
      if (!this.stopped.aborted) this.client.end(endFor(error));
    }
  }

  private async join(offer: Offer): Promise<Report> {
    const { inventory, packs, permissions, capacity, accelerator } = this.setup;
    const [signal, log] = [this.stopped, (text: string): void => this.note(text)];
    if (this.inputs) throw new Error('The run was offered twice.');
    log(`Preparing for plan ${offer.plan_sha256.slice(0, 12)}.`);
    requirePermissions(offer, permissions);
    const ladder = await ladderFrom(offer, await loadCatalog(packs), await this.setup.offeredAgents());
    const inputs = await connectLadder(ladder);
    this.inputs = inputs;
    this.client.scrub = inputs.scrub;
    inputs.agentPlayers = await prepareAgents(inputs, inventory, packs, { signal, log });
    await prepareLocalModels(inputs, { signal, log });
    this.pool = await openHostsFor(inputs, inventory, { capacity, accelerator, log }, signal);
    const { pool } = this.joined();
    return {
      ...(await ownCheckout()),
      machine: thisMachine(),
      hosts: pool.identity,
      concurrency: pool.capacity,
      unfit: unfitScenarios(inputs, pool),
      local: Object.fromEntries(plannedModels(inputs.plan).flatMap(({ id, local }) => (local ? [[id, local]] : []))),
    };
  }

  private async check(due: string[]): Promise<void> {
    const signal = this.stopped;
    // The controller closes a call that is never settled.
    const accountOf = (model: Model) => ({
      ...this.budget({ purpose: 'check', model: model.id }, model, signal),
      close() {},
    });
    await checkModels(this.joined().inputs, new Set(due), accountOf, { signal, log: (text) => this.note(text) });
  }

  private async play(key: EpisodeKey): Promise<EpisodeOutcome | null> {
    const { inputs, pool } = this.joined();
    const episode = key.id;
    const recorder: TryRecorder = {
      transcript: this.receiptSender(episode, 'transcript'),
      evidence: this.receiptSender(episode, 'evidence'),
      agentLog: async (text) => void (await this.client.request('agentLog', { episode, text })),
      budget: (model, purpose, signal) => this.budget({ purpose, episode }, model, signal),
      onProgress: (doing) => void this.client.request('progress', { episode, doing }).catch(() => {}),
    };
    this.setup.log(`${episodeLabel(key)}: begun`);
    const outcome = await playTry(inputs, pool, key, recorder, this.stopped, this.client.ended);
    const isCutShort = this.client.ended.aborted || (this.stopped.aborted && outcome?.status !== 'scored');
    this[isCutShort ? 'interrupted' : 'played'] += 1;
    const cause = outcome?.status !== 'scored' && outcome?.reason ? ` (${inputs.scrub(outcome.reason)})` : '';
    this.setup.log(`${episodeLabel(key)}: ${outcome?.status ?? 'stopped'}${cause}`);
    return isCutShort ? null : outcome;
  }

  private receiptSender(episode: string, receipt: 'transcript' | 'evidence'): (data: object) => Promise<void> {
    const sent = new Patched();
    let last: Promise<unknown> = Promise.resolve();
    return async (data) => {
      // Keys come out first, since a patch could begin in the middle of one.
      const patch = sent.patchTo(this.client.scrub(data));
      // Each patch builds on the one before, so they go one at a time.
      last = last.then(() => this.client.request('record', { episode, receipt, patch }));
      await last;
    };
  }

  private budget(account: AccountName, { price }: Pick<Model, 'price'>, signal: AbortSignal): Budget {
    return {
      reserve: async (usd) => {
        if (!(await this.client.request('reserve', { account, price, usd }, signal))) return null;
        return { settle: async (outcome) => void (await this.client.request('settle', { account, outcome })) };
      },
    };
  }

  private note(text: string): void {
    this.setup.log(this.client.scrub(text));
    this.client.request('note', text).catch(() => {});
  }

  private joined(): { inputs: RunInputs; pool: HostPool } {
    const { inputs, pool } = this;
    if (!inputs || !pool) throw new Error('The worker has not joined the run.');
    return { inputs, pool };
  }
}
