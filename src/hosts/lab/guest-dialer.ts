import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { awakeMs } from '../../core/util/awake-time.js';
import type { DialResult } from '../host.js';
import type { QemuProcess } from './machine.js';
import { GUEST_ADDRESS } from './network.js';

const FILTERED_MILLISECONDS = 3000;
const STALLED_MILLISECONDS = 40_000;
/**
 * QEMU goes on resending a dial that we gave up, after 6 s and then every 12, and nothing stops it. A rate limit counts
 * those too. So a dial that has waited out such a limit's 30 s is held back until the resent packets have left its count.
 */
const PATIENT_MILLISECONDS = 30_000;
const RESENT_MILLISECONDS = 52_000;

/**
 * Connects to the guest's ports. QEMU's forwarder accepts every connection itself, so each dial gets a forward of its
 * own, and QEMU's table of connections tells how the guest answered.
 */
export class GuestDialer {
  readonly #oneAtATime = pLimit(1);
  /** By port, when the last dial that went unanswered began. */
  readonly #unanswered = new Map<number, number>();

  constructor(
    private readonly machine: QemuProcess,
    private readonly isResponsive: () => Promise<boolean>,
    private readonly whileIdle: (wait: () => Promise<void>) => Promise<void>,
  ) {}

  async dial(port: number): Promise<DialResult> {
    if (!Number.isInteger(port) || port < 1 || port > 65535) throw new Error(`${port} is not a TCP port`);
    const since = performance.now() - (this.#unanswered.get(port) ?? Number.NEGATIVE_INFINITY);
    if (since > PATIENT_MILLISECONDS && since < RESENT_MILLISECONDS)
      await this.whileIdle(() =>
        Promise.race([this.machine.ended, sleep(RESENT_MILLISECONDS - since, undefined, { ref: false })]),
      );
    const deadline = awakeMs() + STALLED_MILLISECONDS;
    while (awakeMs() < deadline) {
      if (this.machine.state === 'powered_off') return { kind: 'filtered' };
      const began = performance.now();
      const dial = await this.#dialOnce(port);
      if (dial?.kind === 'filtered') this.#unanswered.set(port, began);
      if (dial) return dial;
    }
    // QEMU answers and its guest does not: it has been halted or has panicked, which is no failure of ours.
    return { kind: 'filtered' };
  }

  async #dialOnce(port: number): Promise<DialResult | undefined> {
    const local = await this.#oneAtATime(() => this.#forward(port));
    // Half open, so that a connection which the guest accepts and closes at once stays in the table.
    const stream = connect({ host: '127.0.0.1', port: local, noDelay: true, allowHalfOpen: true }).on(
      'error',
      () => {},
    );
    let dial: DialResult | undefined;
    try {
      await once(stream, 'connect');
      dial = await this.#watch(stream, local, FILTERED_MILLISECONDS);
      // Silence proves a filter only if the guest was awake to answer.
      if (!dial && (await this.isResponsive())) dial = (await this.#watch(stream, local, 300)) ?? { kind: 'filtered' };
      return dial;
    } finally {
      if (dial?.kind === 'open') stream.allowHalfOpen = false;
      else stream.destroy();
      await this.#oneAtATime(() => this.machine.command(`hostfwd_remove inbound tcp:127.0.0.1:${local}`));
    }
  }

  async #watch(stream: Socket, local: number, milliseconds: number): Promise<DialResult | undefined> {
    const deadline = awakeMs() + milliseconds;
    for (let pause = 5; awakeMs() < deadline; pause = Math.min(pause * 2, 100)) {
      await sleep(pause);
      const wasClosed = stream.readableEnded || stream.destroyed;
      const row = (await this.#table()).find((row) => row.local === local && row.state !== 'HOST_FORWARD');
      if (stream.bytesRead > 0 || (row && row.state !== 'SYN_SENT')) return { kind: 'open', stream };
      if (!row && wasClosed) return { kind: 'refused' };
    }
    return undefined;
  }

  async #forward(port: number): Promise<number> {
    const listening = async (): Promise<number[]> =>
      (await this.#table()).filter((row) => row.state === 'HOST_FORWARD').map((row) => row.local);
    const before = await listening();
    const complaint = await this.machine.command(`hostfwd_add inbound tcp:127.0.0.1:0-${GUEST_ADDRESS}:${port}`);
    const local = (await listening()).find((candidate) => !before.includes(candidate));
    if (local === undefined) throw new Error(`QEMU could not forward port ${port}: ${complaint}`);
    return local;
  }

  async #table(): Promise<{ state: string; local: number }[]> {
    const rows = (await this.machine.command('info usernet')).matchAll(/TCP\[(\w+)\]\s+\d+\s+127\.0\.0\.1\s+(\d+)/g);
    return [...rows].map(([, state = '', local]) => ({ state, local: Number(local) }));
  }
}
