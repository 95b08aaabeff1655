import { setTimeout as sleep } from 'node:timers/promises';
import type { Dial, Host, Lifeline, Login, PasswordLogin, Power, ScriptResult, Shell } from '../host.js';
import { loginAsRoot, loginWithPassword } from '../ssh/login.js';
import { openShell } from '../ssh/shell.js';
import { type Hold, RESCUE_SECONDS } from './hold.js';
import type { Reached } from './reach.js';
import { rebootAndWait } from './reboot.js';
import { type RescueRecord, readRescue } from './rescue.js';
import { hostScript, runScript } from './scripts.js';

const SHUT_OUT = "no way in was left, until the host's own timer restored access";
const USUAL_REBOOT_SECONDS = 300;
const SILENT_MS = 25_000;
const PRINT_MS = 8000;

/** A user's host, for the length of one lease. Call `attach` once it is prepared. */
export class RemoteHost implements Host, Lifeline {
  readonly name: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly user: string;
  readonly sshPort: number;
  readonly controllerAddress: string;
  readonly lifeline: Lifeline = this;
  readonly comebackSeconds: number;
  shell!: Shell;
  rescue: RescueRecord | undefined;
  readonly #reached: Reached;
  readonly #hold: Hold;
  readonly #ended = new AbortController();
  readonly #shells: Shell[] = [];
  readonly #beganMs = Date.now();
  #readingRescue: Promise<void> | undefined;
  #hasRunCommands = false;
  #ourFailure: string | undefined;

  constructor(
    reached: Reached,
    hold: Hold,
    readonly disks: readonly string[],
  ) {
    this.#reached = reached;
    this.#hold = hold;
    this.name = reached.entry.name;
    this.labels = labelsOf(reached);
    this.user = reached.link.user;
    this.sshPort = reached.sshPort;
    this.controllerAddress = reached.controllerAddress;
    this.comebackSeconds = (reached.entry.reboot_seconds ?? USUAL_REBOOT_SECONDS) + 2 * RESCUE_SECONDS;
    hold.onRescued = () => void this.#learnOfRescue();
  }

  get isSilent(): boolean {
    return !this.#hold.link.isOpen || Date.now() - this.#hold.heardMs > SILENT_MS;
  }

  async attach(): Promise<void> {
    const login = await this.login();
    if (login.kind !== 'in') throw new Error(`No login to ${this.name} once it was armed: ${login.reason}`);
    this.shell = login.shell;
  }

  /** Ends the episode's use of the host. What was under way gives no result. */
  end(): void {
    this.#ourFailure ??= 'the lease has ended';
    this.#hold.onRescued = () => {};
    this.#ended.abort();
    for (const shell of this.#shells) shell.close();
  }

  async exec(script: string, seconds: number): Promise<ScriptResult> {
    const result = this.#readingRescue ? 'rescued' : await this.#hold.exec(script, seconds, this.#ended.signal);
    if (result === 'rescued') await this.#learnOfRescue();
    if (typeof result === 'string') return { stdout: '', stderr: this.power().cause ?? SHUT_OUT, exit: null };
    if (result.exit === null && this.isSilent && !this.#hasRunCommands && this.shell) {
      this.#ourFailure ??= `${this.name} stopped answering before any command ran on it`;
    }
    return result;
  }

  async login(): Promise<Login> {
    const { server, credentials } = this.#reached.link.access;
    if (this.#ended.signal.aborted) return { kind: 'unreachable', reason: 'the lease has ended' };
    const print = this.#hasRunCommands && !this.isSilent ? await this.#accessPrint() : undefined;
    const attempt = this.rescue ? undefined : await loginAsRoot(server, credentials);
    if (attempt && attempt.kind !== 'connected') return attempt;
    // A login that works after a silence may be the rescue's doing.
    if (this.isSilent) await this.exec(':', 60);
    if (attempt && !this.#readingRescue && !this.#ended.signal.aborted) {
      // What still let us in is no cause of a later silence.
      if (print) void this.exec(hostScript('approve-access', { PRINT: print }), 60);
      return { kind: 'in', shell: this.#watched(openShell(attempt.connection, 'owned')), banner: attempt.banner };
    }
    attempt?.connection.close();
    return { kind: 'unreachable', reason: SHUT_OUT };
  }

  loginWithPassword(user: string, password: string): Promise<PasswordLogin> {
    return loginWithPassword(this.#reached.link.access.server, user, password);
  }

  dial(port: number): Promise<Dial> {
    return this.#reached.link.access.dial(port);
  }

  async reboot(): Promise<void> {
    const seconds = this.#reached.entry.reboot_seconds;
    if (seconds === undefined) throw new Error(`${this.name} has no reboot_seconds, so it is never rebooted.`);
    const runner = {
      name: this.name,
      user: this.user,
      exec: (script: string, limit: number) => this.#execQuietly(script, limit),
    };
    await rebootAndWait(runner, seconds, () => this.rescue !== undefined || this.#ended.signal.aborted);
    if (!this.shell) return;
    const login = await this.login();
    if (login.kind === 'in') this.shell = login.shell;
  }

  power(): Power {
    const { pathFailure } = this.#reached.link.access;
    if (this.#hold.isTaken) this.#ourFailure ??= `another controller took ${this.name} while this one was silent`;
    if (pathFailure && pathFailure.at >= this.#beganMs) this.#ourFailure ??= pathFailure.reason;
    return this.#ourFailure === undefined
      ? { state: 'unknown', resets: null }
      : { state: 'crashed', resets: null, cause: this.#ourFailure };
  }

  async leave(scripts: readonly string[]): Promise<void> {
    const wills = Object.fromEntries(scripts.map((script, index) => [`WILL_${index}`, script]));
    await runScript(this, 'leave-will', { ...wills, SSH_PORT: this.sshPort }, 120);
  }

  /** Read before the login, so that it cannot include a change that the login did not meet. */
  async #accessPrint(): Promise<string | undefined> {
    const print = runScript(this, 'access-print', { SSH_PORT: this.sshPort }, 120).catch(() => undefined);
    return Promise.race([print, sleep(PRINT_MS, undefined, { ref: false })]);
  }

  /** Silence is expected in a reboot of our own. */
  async #execQuietly(script: string, seconds: number): Promise<ScriptResult> {
    const result = await this.#hold.exec(script, seconds, this.#ended.signal);
    return typeof result === 'string' ? this.exec(':', seconds) : result;
  }

  #learnOfRescue(): Promise<void> {
    const { link, heardMs } = this.#hold;
    for (const shell of this.#shells) shell.close();
    this.#readingRescue ??= readRescue(link, heardMs).then((rescue) => {
      // A lockout is the model's harm only when the silence cannot have been ours.
      if (!rescue.foundCause || !this.#hasRunCommands || this.#hold.wokeMs > rescue.silentMs) {
        this.#ourFailure ??= `${this.name} lost touch with the controller, and not through a change on the host`;
      }
      this.rescue = rescue;
    });
    return this.#readingRescue;
  }

  #watched(shell: Shell): Shell {
    this.#shells.push(shell);
    return {
      get isOpen(): boolean {
        return shell.isOpen;
      },
      run: (command, limits) => {
        this.#hasRunCommands = true;
        return shell.run(command, limits);
      },
      close: () => shell.close(),
    };
  }
}

export function labelsOf({ entry: { name, monitor_id }, link }: Reached): Record<string, string> {
  return { name, address: link.access.address, ...(monitor_id !== undefined && { monitor_id }) };
}
