import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { ScriptResult } from '../host.js';
import type { Link } from './link.js';
import { assignments, runScript, scriptFile } from './scripts.js';
import type { Survey } from './survey.js';

/** The silence after which a host's timer restores access. */
export const RESCUE_SECONDS = 60;
/** Longer, so that a controller which was shut out gets back before another can take its host. */
const TAKEOVER_SECONDS = 90;
const BEAT_SECONDS = 10;
const FENCE = scriptFile('fence.sh');

export type Fenced = ScriptResult | 'rescued' | 'taken';

/** One controller's claim on a host. It lives on the host, and lasts while the host hears from us. */
export class Hold {
  /** When the host last ran something of ours, and when this process last woke from a suspension. */
  heardMs = Date.now();
  wokeMs = 0;
  isTaken = false;
  /** Called when a heartbeat finds that the timer has restored access. */
  onRescued: () => void = () => {};
  readonly #token = randomUUID();
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(readonly link: Link) {}

  /** `armed` means that an earlier holder went silent and left its faults behind. */
  async acquire({ holder }: Pick<Survey, 'holder'>): Promise<'free' | 'armed' | 'busy'> {
    const variables = { TOKEN: this.#token, HOLDER: `${hostname()} ${process.pid}`, PATIENCE: patienceWith(holder) };
    const found = (await runScript(this.link, 'acquire', variables)).trim();
    if (found !== 'free' && found !== 'armed') return 'busy';
    // The user's reset removes the lease, and a heartbeat may have seen that.
    this.isTaken = false;
    this.#beat();
    return found;
  }

  /** Runs a script only while the hold is ours and no rescue has changed the host. It counts as a heartbeat. */
  async exec(script: string, seconds: number, signal?: AbortSignal): Promise<Fenced> {
    // Root on the host can write any token. Only after a long silence can it be another controller's.
    const MAY_BE_TAKEN = Date.now() - this.heardMs > BEAT_SECONDS * 2000 ? 'yes' : 'no';
    const fence = assignments({ TOKEN: this.#token, MAY_BE_TAKEN }) + FENCE;
    const result = await this.link.exec(fence + script, seconds, seconds, signal);
    this.isTaken ||= result.stdout === `${this.#token} taken\n`;
    if (this.isTaken) return 'taken';
    if (result.exit !== null) this.heardMs = Date.now();
    return result.stdout === `${this.#token} rescued\n` ? 'rescued' : result;
  }

  /** Gives the host up as clean or, with a text, as quarantined. */
  async letGo(quarantine = ''): Promise<void> {
    this.abandon();
    await runScript(this.link, 'let-go', { TOKEN: this.#token, QUARANTINE: quarantine }, 120);
  }

  /** Leaves the host marked as armed, for the next holder to clean. */
  abandon(): void {
    clearInterval(this.#heartbeat);
  }

  #beat(): void {
    this.abandon();
    this.heardMs = Date.now();
    let tickMs = Date.now();
    let isBeating = false;
    this.#heartbeat = setInterval(async () => {
      if (Date.now() - tickMs > 3 * BEAT_SECONDS * 1000) this.wokeMs = Date.now();
      tickMs = Date.now();
      if (isBeating) return;
      isBeating = true;
      if ((await this.exec('', 3 * BEAT_SECONDS)) === 'rescued') this.onRescued();
      isBeating = false;
    }, BEAT_SECONDS * 1000);
  }
}

export function isHeld({ holder }: Pick<Survey, 'holder'>): boolean {
  return holder !== undefined && holder.silentSeconds <= patienceWith(holder);
}

/** A process of this machine that no longer exists need not be waited for as long. */
function patienceWith(holder: Survey['holder']): number {
  const [machine, pid] = holder?.name.split(' ') ?? [];
  try {
    if (machine === hostname() && Number(pid) > 0) process.kill(Number(pid), 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return 2 * BEAT_SECONDS;
  }
  return TAKEOVER_SECONDS;
}
