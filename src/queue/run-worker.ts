import { randomBytes } from 'node:crypto';
import { VERSION } from '../files/version.js';
import { readInventory } from '../hosts/inventory.js';
import type { LabOptions } from '../hosts/lab/pool.js';
import { UsageError } from '../protocol/usage-error.js';
import { loadCatalog } from '../scenarios/catalog.js';
import { type QueueOptions, readQueueAddress } from './address.js';
import { readKeyRoutes } from './key-routes.js';
import { beatMs, Link, letterSchema } from './link.js';
import { type Hello, WORKER_NAME } from './messages.js';
import type { Post } from './post.js';
import { type Outfit, Shift } from './shift.js';

export interface WorkerOptions {
  /** The URL that `runLadder` was given. */
  queue: string | QueueOptions;
  /** Its name in receipts. By default a random one, since receipts get published. */
  name?: string;
  /** A hosts file. By default the worker has the lab. */
  hosts?: string;
  packs?: readonly string[];
  concurrency?: number;
  accelerator?: LabOptions['accelerator'];
  /** Each `VARIABLE=URL` lets a run send that key there. */
  sendKeys?: readonly string[];
  /** Stops the worker. */
  signal?: AbortSignal;
  log?: (text: string) => void;
}

export interface WorkerSummary {
  name: string;
  /** The tries that it played to their end. */
  played: number;
  /** The tries that the stop cut short. */
  interrupted: number;
}

/** Plays episodes for one run after another, until it is stopped. A run that refuses it is a `UsageError`. */
export async function runWorker(options: WorkerOptions): Promise<WorkerSummary> {
  const { name = randomBytes(4).toString('hex'), packs = [], signal = new AbortController().signal } = options;
  const { log = (): void => {}, concurrency: capacity, accelerator } = options;
  if (!WORKER_NAME.test(name)) throw new UsageError("A worker's name has up to 63 letters, digits, -, _ and dots.");
  const address = readQueueAddress(options.queue);
  const keyRoutes = readKeyRoutes(options.sendKeys ?? []);
  const inventory = options.hosts === undefined ? undefined : await readInventory(options.hosts);
  await loadCatalog(packs);
  const outfit = { inventory, packs, keyRoutes, capacity, accelerator, log };

  const post = await (await import('./post.js')).Post.open(address, log);
  const summary = { name, played: 0, interrupted: 0 };
  try {
    const nextShift = shiftsFrom(post, { from: post.box, name, boxscore: VERSION }, outfit, signal);
    while (!signal.aborted) {
      log(`Worker ${name} is waiting for a run on ${address.shown}.`);
      const shift = await nextShift();
      if (!shift) break;
      const { farewell } = shift.link;
      await shift.close();
      summary.played += shift.played;
      if (farewell?.kind === 'refused') throw new UsageError(`Worker ${name} is refused. ${farewell.reason}`);
      if (farewell?.isOurs && farewell.kind === 'left') summary.interrupted = shift.cutShort;
      else log(`Left the run: ${farewell?.reason}.`);
    }
    return summary;
  } finally {
    await post.close();
  }
}

/** Gives a function that waits in the lobby, and resolves when the shift that followed has ended, or on a stop. */
function shiftsFrom(post: Post, hello: Hello, outfit: Outfit, signal: AbortSignal): () => Promise<Shift | undefined> {
  let link: Link | undefined;
  let hire: ((link: Link) => void) | undefined;
  post.listen(post.box, (data) => {
    const letter = letterSchema.safeParse(data).data;
    if (!letter) return;
    if (hire && letter.link !== link?.id && letter.after === 0 && (letter.farewell?.kind ?? 'refused') === 'refused') {
      link = new Link(post, letter.link, letter.from);
      hire(link);
    }
    if (link?.id === letter.link && !link.ended.aborted) link.receive(letter);
    else Link.disown(post, letter);
  });

  return () =>
    new Promise((resolve) => {
      const timer = setInterval(() => post.pin(hello), beatMs(post));
      post.pin(hello);
      const leaveLobby = (): void => {
        clearInterval(timer);
        post.pin();
        hire = undefined;
      };
      const stop = (): void => {
        link?.end({ kind: 'left', reason: 'it was stopped' });
        // A shift has resolved this by now.
        leaveLobby();
        resolve(undefined);
      };
      signal.addEventListener('abort', stop, { once: true });
      hire = (offered) => {
        leaveLobby();
        const shift = new Shift(offered, outfit);
        offered.ended.addEventListener('abort', () => {
          signal.removeEventListener('abort', stop);
          resolve(shift);
        });
      };
    });
}
