import { UsageError } from '../../protocol/usage-error.js';
import type { Host, Terms } from '../host.js';
import type { Member, Offer } from '../member-pool.js';
import { candidateOf } from './candidate.js';
import { cleanHost, differencesFrom, storedUndo, type Undo } from './clean.js';
import { Hold } from './hold.js';
import { type Reached, requireMark } from './reach.js';
import { RemoteHost } from './remote-host.js';
import { runScript, sealFor } from './scripts.js';
import { type Survey, surveyHost } from './survey.js';

const DIFFERENCES_SHOWN = 20;
/** A host that was just found clean is not compared again. */
const FRESH_MS = 30_000;
/** The holder's cleaning and reboots cut off the scripts of a controller that waits. */
const HOLDER_GRACE_MS = 900_000;

/** One of the user's hosts in a pool: held, compared, armed, lent out and cleaned, over and over. */
export class RemoteMember implements Member {
  readonly name: string;
  #cleanMs = Number.NEGATIVE_INFINITY;
  #busyMs = Number.NEGATIVE_INFINITY;
  #retired: string | undefined;

  constructor(
    private readonly reached: Reached,
    private readonly log: (text: string) => void,
  ) {
    this.name = reached.entry.name;
  }

  async offer(
    _key: string,
    prepare: (host: Host) => Promise<void>,
    signal: AbortSignal,
    terms?: Terms,
  ): Promise<Offer> {
    if (this.#retired !== undefined) return { kind: 'retired', why: this.#retired };
    const hold = new Hold(this.reached.link);
    let survey: Survey | undefined;
    let undo: Undo;
    try {
      survey = await this.#takeClean(hold);
      if (this.#retired !== undefined) return { kind: 'retired', why: this.#retired };
      if (!survey) return { kind: 'busy' };
      const candidate = candidateOf(this.reached, survey);
      const objections = (await terms?.objections(candidate)) ?? [];
      if (objections.length > 0) {
        await hold.letGo();
        return { kind: 'unfit', why: objections.join('; ') };
      }
      undo = { disks: survey.disks, scripts: terms?.undo(candidate) ?? [] };
      const variables = { SEAL: sealFor(survey.identity), UNDO: JSON.stringify(undo), SSH_PORT: this.reached.sshPort };
      await runScript(this.reached.link, 'safeguard', variables);
    } catch (error) {
      hold.abandon();
      if (!(error instanceof UsageError) && performance.now() - this.#busyMs < HOLDER_GRACE_MS) return { kind: 'busy' };
      return { kind: 'retired', why: this.#retire((error as Error).message) };
    }
    return this.#lend(hold, survey, undo, prepare, signal);
  }

  async close(): Promise<void> {
    this.reached.link.close();
  }

  /** Undefined when the host cannot be had now. */
  async #takeClean(hold: Hold): Promise<Survey | undefined> {
    const survey = await surveyHost(this.reached.link, 120);
    requireMark(this.reached.entry, survey);
    if (survey.quarantine !== '') return void this.#retire(quarantineNotice(this.name, survey.quarantine));
    const found = await hold.acquire(survey);
    this.#busyMs = found === 'busy' ? performance.now() : Number.NEGATIVE_INFINITY;
    if (found === 'busy') return undefined;
    if (found === 'armed') {
      this.log(`${this.name} was left armed by ${survey.holder?.name ?? 'another controller'}. Cleaning it first.`);
      await this.#clean(hold, survey, () => storedUndo(this.reached, survey));
      return this.#retired === undefined ? this.#takeClean(hold) : undefined;
    }
    // What changed between runs is the user's own work, so it is shown and not rolled back.
    const drift = performance.now() - this.#cleanMs < FRESH_MS ? [] : await differencesFrom(this.reached, survey);
    if (drift.length === 0) return survey;
    await this.#quarantine(hold, differenceText('It has changed since it was last clean', drift));
    return undefined;
  }

  async #lend(
    hold: Hold,
    survey: Survey,
    undo: Undo,
    prepare: (host: Host) => Promise<void>,
    signal: AbortSignal,
  ): Promise<Offer> {
    const host = new RemoteHost(this.reached, hold, survey.disks);
    const end = (): void => host.end();
    const tidy = (): Promise<void> => this.#clean(hold, survey, async () => undo);
    signal.addEventListener('abort', end);
    try {
      signal.throwIfAborted();
      await prepare(host);
      await host.attach();
      return { kind: 'leased', lease: { host, release: async () => end() }, tidy };
    } catch (error) {
      end();
      await tidy();
      throw error;
    } finally {
      signal.removeEventListener('abort', end);
    }
  }

  /** It never rejects: a host that cannot be cleaned is retired, and the run goes on. */
  async #clean(hold: Hold, survey: Survey, undo: () => Promise<Undo>): Promise<void> {
    this.#cleanMs = Number.NEGATIVE_INFINITY;
    try {
      const left = await cleanHost(this.reached, hold, survey, await undo());
      if (left === null) return hold.abandon();
      if (left.length > 0)
        return await this.#quarantine(hold, differenceText('Cleaning left it unlike its baseline', left));
      await hold.letGo();
      this.#cleanMs = performance.now();
    } catch (error) {
      const why = `It could not be cleaned: ${(error as Error).message}`;
      if (this.reached.link.isOpen) await this.#quarantine(hold, why).catch(() => {});
      hold.abandon();
      if (this.#retired === undefined)
        this.#retire(`${this.name} is lost. ${why}. The next run cleans it, if it comes back.`);
    }
  }

  async #quarantine(hold: Hold, why: string): Promise<void> {
    await hold.letGo(why);
    this.#retire(quarantineNotice(this.name, why));
  }

  #retire(why: string): string {
    this.#retired = why.split('\n')[0] ?? '';
    for (const line of why.split('\n')) this.log(line);
    return this.#retired;
  }
}

export function quarantineNotice(name: string, why: string): string {
  return `${name} is quarantined until you run: boxscore hosts release ${name}\n${why}`;
}

export function differenceText(heading: string, differences: readonly string[]): string {
  const more = differences.length - DIFFERENCES_SHOWN;
  const shown = [...differences.slice(0, DIFFERENCES_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])];
  return [`${heading} (+ added, - lost, ~ changed):`, ...shown].join('\n  ');
}
