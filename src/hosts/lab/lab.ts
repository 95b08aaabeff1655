import { mkdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../../core/log.js';
import type { CoreClaim } from '../core-claim.js';
import { DEFAULT_MEMORY_MIB } from '../host.js';
import { qemuVersion } from './accelerator.js';
import { setClock } from './agent.js';
import type { Cache, CacheEntry } from './cache.js';
import { watchFiles } from './cache-checksums.js';
import type { Image } from './image.js';
import { LabHost } from './lab-host.js';
import { QemuProcess } from './machine.js';
import { loadDevices, saveDevices } from './machine-state.js';
import { fetchPackages, installationKey, installPackages } from './packages/added-packages.js';
import { runProgram } from './programs.js';
import {
  type Accelerator,
  DISKS,
  diskArguments,
  type GuestMemory,
  machineArguments,
  SPARE_DISKS,
  type Writes,
} from './qemu-arguments.js';
import { switchFrames } from './services/switch.js';

export interface Guest {
  machine: QemuProcess;
  host: LabHost;
}

/** One saved guest. Guests that were saved together share a cache entry. */
export interface Snapshot extends CacheEntry {
  /** Holds its disks, `memory` and `devices`. Relative to the cache. */
  folder: string;
  hostName: string;
  memoryMib: number;
  /** Its disks and those that they are layered on, which QEMU goes on reading while a restored guest runs. */
  diskFiles: readonly string[];
}

/** Snapshots of format 3 hold the guest's memory as a file that can be mapped. */
const SNAPSHOT_FORMAT = 3;
const HOST_NAME = 'lab';

/** Makes and restores snapshots: folders of disks with the memory to match, each layered on the one before. */
export class Lab {
  constructor(
    private readonly cache: Cache,
    readonly image: Image,
    private readonly accelerator: Accelerator,
    private readonly core?: CoreClaim,
  ) {}

  /** The same lab for a lease, which lends its core while another lease makes a snapshot that it needs. */
  claimedBy(core: CoreClaim): Lab {
    return new Lab(this.cache, this.image, this.accelerator, core);
  }

  /** The image, booted. */
  async base(log?: Log, memoryMib: number = DEFAULT_MEMORY_MIB): Promise<Snapshot> {
    const settle = await readFile(new URL('./settle.sh', import.meta.url), 'utf8');
    const hardware = [await qemuVersion(), machineArguments(this.accelerator), diskArguments('', 'keep'), memoryMib];
    const disk = `${this.image.name}/root.img`;
    const make = async (folder: string): Promise<void> => {
      log?.(`Booting the lab VM once, ${this.accelerator === 'kvm' ? 'with KVM' : 'under emulation'}, to save it.`);
      await this.#createDisk(folder, 'vda', ['-F', 'raw', '-b', `../${disk}`]);
      await Promise.all(SPARE_DISKS.map((spare) => this.#createDisk(folder, spare, ['-o', 'size=256M'])));
      const guest = await this.boot(folder, 'keep', memoryMib);
      await this.#save([{ ...guest, folder }], async () => {
        const { exit, stdout, stderr } = await guest.host.exec(settle, 300);
        if (exit !== 0) throw new Error(`The lab VM did not boot cleanly:\n${stdout}${stderr}`);
      });
    };
    const inputs = [SNAPSHOT_FORMAT, this.image.id, hardware, settle];
    const entry = await this.cache.ensure('base', inputs, make, { core: this.core }, this.image);
    return { ...entry, folder: entry.name, hostName: HOST_NAME, memoryMib, diskFiles: [disk, ...disksIn(entry.name)] };
  }

  /** The base, after `prepare`. The cache's cap spares it until `signal` aborts, so abort that when its VM has ended. */
  async prepared(
    base: Snapshot,
    key: string,
    prepare: (host: LabHost) => Promise<void>,
    signal: AbortSignal,
  ): Promise<Snapshot> {
    return only(await this.preparedTogether([base], key, (guests) => prepare(only(guests).host), signal));
  }

  /** As `prepared`, for guests that share a network. They are saved at one moment, so their connections last. */
  async preparedTogether(
    bases: readonly Snapshot[],
    key: string,
    prepare: (guests: readonly Guest[]) => Promise<void>,
    signal: AbortSignal,
  ): Promise<Snapshot[]> {
    const folderIn = (entry: string, index: number): string =>
      bases.length === 1 ? entry : join(entry, String(index));
    const make = async (entry: string): Promise<void> => {
      const layers = bases.map((base, index) => ({ base, folder: folderIn(entry, index) }));
      await Promise.all(layers.map(({ base, folder }) => this.#createLayer(folder, base)));
      const guests = await this.#resume(layers, 'keep', signal);
      await this.#save(guests, () => prepare(guests));
    };
    const parents = new Map(bases.map((base) => [base.name, base])).values();
    const inputs = [bases.map(({ id }) => id), key];
    const entry = await this.cache.ensure('prepared', inputs, make, { signal, core: this.core }, ...parents);
    return bases.map((base, index) => {
      const folder = folderIn(entry.name, index);
      return { ...base, ...entry, folder, diskFiles: [...base.diskFiles, ...disksIn(folder)] };
    });
  }

  /** The base with those packages installed. Every variant that needs them is layered on this one snapshot. */
  async withPackages(base: Snapshot, packages: readonly string[], signal: AbortSignal, log?: Log): Promise<Snapshot> {
    const added = await fetchPackages(this.image, packages, log);
    if (!added) return base;
    const install = (host: LabHost): Promise<void> => {
      log?.(`Installing ${added.names.join(', ')} in the lab VM. This happens once.`);
      return installPackages(host, this.image, added);
    };
    return this.prepared(base, await installationKey(added), install, signal);
  }

  /** A throwaway copy of a snapshot, logged in and with its clock set. `signal` kills it at any time. */
  async restore(snapshot: Snapshot, signal?: AbortSignal): Promise<Guest> {
    return only(await this.restoreTogether([snapshot], signal));
  }

  /** As `restore`, for guests that share a network. */
  restoreTogether(snapshots: readonly Snapshot[], signal?: AbortSignal): Promise<Guest[]> {
    return this.#resume(
      snapshots.map((base) => ({ base, folder: base.folder })),
      'discard',
      signal,
    );
  }

  /** Starts the disks in a folder from cold. */
  async boot(folder: string, writes: Writes, mib: number = DEFAULT_MEMORY_MIB): Promise<Guest> {
    const file = writes === 'keep' ? { path: `${folder}/memory`, writes } : undefined;
    const machine = this.#launch(diskArguments(folder, writes), { mib, file }, undefined);
    const host = new LabHost(machine, this.image, () => false, HOST_NAME);
    await host.attach().catch((error: Error) => abandon([machine], error));
    return { machine, host };
  }

  /** Whether these entries can still be used as they are. */
  async areCurrent(entries: readonly CacheEntry[]): Promise<boolean> {
    return (await Promise.all(entries.map((entry) => this.cache.isCurrent(entry)))).every(Boolean);
  }

  /** Runs each `base` on the disks and memory in `folder`, which is its own or a new layer on it. */
  async #resume(
    layers: readonly { base: Snapshot; folder: string }[],
    writes: Writes,
    signal: AbortSignal | undefined,
  ): Promise<GuestInFolder[]> {
    const files = layers.flatMap(({ base }) => [...base.diskFiles, `${base.folder}/memory`]);
    const hasDiskChanged = watchFiles(files.map((file) => this.cache.path(file)));
    if (!(await this.areCurrent(layers.map(({ base }) => base)))) {
      throw new Error("A snapshot in the lab's cache was damaged just now.");
    }
    signal?.throwIfAborted();
    const guests = layers.map(({ base, folder }) => {
      const memory = { mib: base.memoryMib, file: { path: `${folder}/memory`, writes } };
      const machine = this.#launch([...diskArguments(folder, writes), '-incoming', 'defer'], memory, signal);
      return { machine, host: new LabHost(machine, this.image, hasDiskChanged, base.hostName), base, folder };
    });
    const machines = guests.map(({ machine }) => machine);
    if (machines.length > 1) switchFrames(machines.map(({ network }) => network));
    try {
      await Promise.all(guests.map(({ machine, base }) => loadDevices(machine, base.folder)));
      await Promise.all(
        guests.map(async ({ machine, host }) => {
          await machine.monitor.call('cont');
          await setClock(machine);
          await host.attach();
        }),
      );
      return guests;
    } catch (error) {
      return abandon(machines, error as Error, signal);
    }
  }

  #launch(args: string[], memory: GuestMemory, signal: AbortSignal | undefined): QemuProcess {
    const machine = new QemuProcess(this.cache.directory, this.accelerator, [...args, '-no-shutdown'], memory);
    const kill = (): void => void machine.kill();
    signal?.addEventListener('abort', kill);
    void machine.ended.then(() => signal?.removeEventListener('abort', kill));
    return machine;
  }

  async #save(guests: readonly GuestInFolder[], prepare: () => Promise<void>): Promise<void> {
    try {
      await prepare();
      for (const { machine, host } of guests) {
        if (machine.state !== 'running')
          throw new Error(`The lab VM went down while it was prepared (${machine.state}).`);
        host.disconnect();
      }
      // Let sshd see us go, or every restored guest would hold a dead session.
      await sleep(300);
      await Promise.all(guests.map(({ machine }) => machine.monitor.call('stop')));
      await Promise.all(guests.map(({ machine, folder }) => saveDevices(machine, this.cache.directory, folder)));
    } finally {
      await endGuests(guests);
    }
    // This only saves room, and not every file system can do it.
    await Promise.allSettled(guests.map(({ folder }) => this.#run('fallocate', ['--dig-holes', `${folder}/memory`])));
  }

  async #createLayer(folder: string, base: Snapshot): Promise<void> {
    await mkdir(this.cache.path(folder), { recursive: true });
    const backing = (disk: string): string[] => ['-F', 'qcow2', '-b', `${relative(folder, base.folder)}/${disk}.qcow2`];
    await Promise.all([
      ...DISKS.map((disk) => this.#createDisk(folder, disk, backing(disk))),
      this.#run('cp', ['--reflink=auto', `${base.folder}/memory`, folder]),
    ]);
  }

  #createDisk(folder: string, disk: string, options: string[]): Promise<void> {
    return this.#run('qemu-img', ['create', '-f', 'qcow2', ...options, `${folder}/${disk}.qcow2`]);
  }

  async #run(program: string, args: string[]): Promise<void> {
    await runProgram(program, args, this.cache.directory);
  }
}

export async function endGuests(guests: readonly Guest[]): Promise<void> {
  await Promise.all(guests.map(({ machine }) => machine.kill()));
}

type GuestInFolder = Guest & { folder: string };

const disksIn = (folder: string): string[] => DISKS.map((disk) => `${folder}/${disk}.qcow2`);

function only<Item>([item]: readonly Item[]): Item {
  if (item === undefined) throw new Error('The lab has no guest where it needs one.');
  return item;
}

async function abandon(machines: readonly QemuProcess[], { message }: Error, signal?: AbortSignal): Promise<never> {
  await Promise.all(machines.map((machine) => machine.kill()));
  signal?.throwIfAborted();
  throw new Error(`The lab VM did not start: ${message}\n${machines.map(({ output }) => output).join('\n')}`);
}
