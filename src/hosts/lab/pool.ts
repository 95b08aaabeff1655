import { once, setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { UsageError } from '../../core/usage-error.js';
import { linkAbort } from '../../core/util/linked-abort.js';
import { Semaphore } from '../../core/util/semaphore.js';
import { CoreClaim } from '../core-claim.js';
import {
  DEFAULT_MEMORY_MIB,
  type FleetLease,
  type FleetMember,
  type FleetStage,
  type Host,
  type HostPool,
  type Lease,
  type LeaseRequirements,
  NoHostError,
} from '../host.js';
import { acquireLab, type BuildOptions, type BuiltLab } from './build.js';
import { fleetOf, startFleet } from './fleet.js';
import { endGuests, type Guest, type Snapshot } from './lab.js';
import { labMemoryMib, memoryNeededMib, memoryShortfall } from './memory.js';
import { type AddedPackages, fetchPackages, identityWith } from './packages/added-packages.js';

const ONE_GUEST_MIB = memoryNeededMib([{ memoryMib: DEFAULT_MEMORY_MIB }]);

export interface LabOptions extends BuildOptions {
  /** How many leases may be held at once. A fleet is one. By default, as many as the memory allows. */
  capacity?: number;
  /** For players that must not wait for a core. Nothing then does, and the default capacity is one lease a core. */
  reservesCores?: boolean;
  /** The Debian packages of each scenario that will be leased. They are fetched now, and count in the identity. */
  packages?: readonly (readonly string[])[];
}

/** Opens the built-in VMs, building them first if necessary. */
export async function openLab({
  reservesCores = false,
  capacity = defaultCapacity(reservesCores),
  packages = [],
  ...options
}: LabOptions = {}): Promise<HostPool> {
  if (!Number.isInteger(capacity) || capacity < 1) {
    throw new UsageError(`The lab cannot run ${capacity} VMs at once. Give a whole number, 1 or more.`);
  }
  let layers = await openLayers(packages, options);
  const { identity } = layers;
  const leaves = [layers.leave];
  const oneAtATime = pLimit(1);
  const slots = pLimit(capacity);
  const memory = new Semaphore(labMemoryMib());
  const cores = new Semaphore(reservesCores ? capacity : availableParallelism());
  const closing = new AbortController();
  const holders = new Set<Promise<void>>();

  /** Rebuilds the image, the base or added packages if they have been damaged since the lab was opened. */
  function intactLayers(): Promise<Layers> {
    return oneAtATime(async () => {
      if (!(await layers.lab.areCurrent([layers.base, ...layers.added]))) {
        layers = await openLayers(packages, options);
        leaves.unshift(layers.leave);
      }
      if (layers.identity === identity) return layers;
      throw new NoHostError(
        `The lab was damaged and has been rebuilt with other package versions (${layers.identity}).`,
      );
    });
  }

  /** Waits for a slot and for memory, and holds both until every guest that `start` gives has ended. */
  function hold<Guests extends readonly Guest[]>(
    memoryMib: number,
    signal: AbortSignal | undefined,
    start: (intact: Layers, ending: AbortSignal) => Promise<Guests>,
  ): Promise<Guests> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      // The caller's signal gives up the wait. A host that has been handed over ends only by release or close.
      const giveUp = new AbortController();
      const onAbort = (): void => {
        giveUp.abort(signal?.reason);
        reject(signal?.reason);
      };
      signal?.addEventListener('abort', onAbort);
      const { signal: ending, unlink } = linkAbort(giveUp.signal, closing.signal);
      setMaxListeners(0, ending);

      const holder: Promise<void> = slots(async () => {
        const freeMemory = await memory.acquire(memoryMib, ending);
        try {
          const core = new CoreClaim(cores, ending);
          const guests = await core.hold(async () => {
            ending.throwIfAborted();
            const intact = await intactLayers();
            return start({ ...intact, lab: intact.lab.claimedBy(core) }, ending);
          });
          for (const { host } of guests) host.core = core;
          signal?.removeEventListener('abort', onAbort);
          if (ending.aborted) {
            await endGuests(guests);
            throw ending.reason;
          }
          resolve(guests);
          await Promise.all(guests.map(({ machine }) => machine.ended));
        } finally {
          freeMemory();
        }
      })
        .catch(reject)
        .finally(() => {
          signal?.removeEventListener('abort', onAbort);
          // Lets the cache evict this lease's snapshots.
          giveUp.abort();
          unlink();
          holders.delete(holder);
        });
      holders.add(holder);
    });
  }

  async function cleanSnapshot(
    { lab, base }: Layers,
    memoryMib: number,
    requirements: LeaseRequirements | undefined,
    signal: AbortSignal,
  ): Promise<Snapshot> {
    const sized = memoryMib === base.memoryMib ? base : await lab.base(options.log, memoryMib);
    return lab.withPackages(sized, requirements?.packages ?? [], signal, options.log);
  }

  async function lease(
    key: string,
    prepare: (host: Host) => Promise<void>,
    signal?: AbortSignal,
    requirements?: LeaseRequirements,
  ): Promise<Lease> {
    const [guest] = await hold(ONE_GUEST_MIB, signal, async (intact, ending): Promise<[Guest]> => {
      const parent = await cleanSnapshot(intact, DEFAULT_MEMORY_MIB, requirements, ending);
      return [await intact.lab.restore(await intact.lab.prepared(parent, key, prepare, ending), ending)];
    });
    return { host: guest.host, release: () => endGuests([guest]) };
  }

  async function leaseFleet(
    members: readonly FleetMember[],
    stages: readonly FleetStage[],
    signal?: AbortSignal,
  ): Promise<FleetLease> {
    const shortfall = memoryShortfall(members);
    if (shortfall !== undefined) throw new NoHostError(`No host can run it. ${shortfall}`);
    const guests = await hold(memoryNeededMib(members), signal, async (intact, ending) => {
      const snapshots = new Map<string, Snapshot>();
      for (const { role, memoryMib, requirements } of members) {
        snapshots.set(role, await cleanSnapshot(intact, memoryMib, requirements, ending));
      }
      return startFleet(intact.lab, snapshots, stages, ending);
    });
    return { hosts: fleetOf(guests), release: () => endGuests(guests) };
  }

  async function close(): Promise<void> {
    closing.abort(new Error('The lab has been closed.'));
    await Promise.all(holders);
    for (const leave of leaves) await leave();
  }

  return { identity, capacity, lease, leaseFleet, fleetShortfall: memoryShortfall, close };
}

/** What all of a run's snapshots are made from. */
interface Layers extends BuiltLab {
  added: AddedPackages[];
  identity: string;
}

async function openLayers(packages: readonly (readonly string[])[], options: BuildOptions): Promise<Layers> {
  const built = await acquireLab(options);
  const added: AddedPackages[] = [];
  try {
    for (const names of packages) {
      const fetched = await fetchPackages(built.lab.image, names, options.log);
      if (fetched) added.push(fetched);
    }
  } catch (error) {
    await built.leave();
    throw error;
  }
  return { ...built, added, identity: identityWith(built.lab.image, added) };
}

/** The first opening builds the image, which takes minutes: a stop does not wait for it. */
export async function openLabUnlessStopped(options: LabOptions, signal: AbortSignal): Promise<HostPool | null> {
  if (signal.aborted) return null;
  const opening = openLab(options);
  const pool = await Promise.race([opening, once(signal, 'abort').then(() => null)]);
  if (pool === null) opening.then((late) => late.close()).catch(() => {});
  return pool;
}

function defaultCapacity(reservesCores: boolean): number {
  const byMemory = Math.floor(labMemoryMib() / ONE_GUEST_MIB);
  return Math.max(1, reservesCores ? Math.min(availableParallelism(), byMemory) : byMemory);
}
