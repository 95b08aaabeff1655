import { readFileSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import ssh2, { type ParsedKey } from 'ssh2';
import { awakeMs } from '../../core/util/awake-time.js';
import { shellAssignments } from '../../core/util/shell-assignments.js';
import { type CoreClaim, offCore, onCore } from '../core-claim.js';
import type {
  ClientAccess,
  DialResult,
  Host,
  HostTerminal,
  LoginResult,
  PasswordLoginResult,
  PowerState,
  ScriptResult,
  Shell,
  WindowSize,
} from '../host.js';
import { type ConnectResult, SLOW_SERVER_SECONDS, type SshConnection, type SshServer } from '../ssh/connection.js';
import { ScriptJob } from '../ssh/job.js';
import { Keyring } from '../ssh/keyring.js';
import { logIn, loginWithPassword } from '../ssh/login.js';
import { type RunAs, runJob } from '../ssh/run-job.js';
import { openShell } from '../ssh/shell.js';
import { openTerminal } from '../ssh/terminal.js';
import { agentAnswers, execByAgent } from './agent.js';
import { GuestDialer } from './guest-dialer.js';
import type { Image } from './image.js';
import type { QemuProcess } from './machine.js';
import { CONTROLLER_ADDRESS } from './network.js';
import { SPARE_DISKS } from './qemu-arguments.js';

const RESPONSE_SECONDS = 4;
const BOOT_SECONDS = 600;
const ADMIN = 'admin';
const CREATE_ACCOUNT = readFileSync(new URL('./create-account.sh', import.meta.url), 'utf8');

/** A running lab VM. Call `attach` before anything else. */
export class LabHost implements Host {
  readonly labels: Host['labels'];
  user: string = ADMIN;
  readonly sshPort = 22;
  readonly controllerAddress = CONTROLLER_ADDRESS;
  readonly disks = SPARE_DISKS.map((disk) => `/dev/${disk}`);
  readonly clientAccess: ClientAccess;
  operator!: Shell;
  /** Set when the pool hands it over. */
  core: CoreClaim | undefined;
  readonly #dialer: GuestDialer;
  readonly #server: SshServer;
  readonly #keyring: Keyring;
  #clientFailure: string | undefined;
  readonly #connections = new Set<SshConnection>();
  /** The admin channel's connection. It reuses other logins, since one of its own would count against a rate limit. */
  #admin: SshConnection | undefined;
  /** The count of resets at the last boot that was seen to finish. */
  #bootedAt = 0;
  #reconnecting: Promise<void> | undefined;

  constructor(
    private readonly machine: QemuProcess,
    image: Image,
    private readonly hasDiskChanged: () => boolean,
    readonly name: string,
  ) {
    this.labels = { name };
    this.#dialer = new GuestDialer(
      machine,
      () => this.#isResponsive(),
      (wait) => offCore(this, wait),
    );
    // The dialer has seen the guest accept the connection, so a silent sshd is only slow.
    this.#server = {
      open: () => this.#openSsh(),
      hostKeys: [image.hostKey.trim()],
      onClientFailure: (reason) => {
        this.#clientFailure = reason;
      },
      greetingSeconds: 45,
    };
    this.#keyring = new Keyring([{ key: ssh2.utils.parseKey(image.loginKey) as ParsedKey }]);
    this.clientAccess = {
      keys: { hostKey: image.hostKey, identityFile: image.loginKeyPath },
      openTerminal: (window) => this.#openTerminal(window),
    };
    machine.on('down', () => this.disconnect());
  }

  /** Logs in, waiting for a guest that is still booting. */
  async attach(): Promise<void> {
    const deadline = awakeMs() + BOOT_SECONDS * 1000;
    for (;;) {
      const login = await this.login();
      if (login.kind === 'in') {
        this.operator = login.shell;
        return;
      }
      if (login.kind === 'refused' || this.machine.state !== 'running' || awakeMs() > deadline) {
        throw new Error(`no login: ${login.reason}`);
      }
      await sleep(500);
    }
  }

  disconnect(): void {
    for (const connection of this.#connections) connection.close();
  }

  exec(script: string, seconds: number): Promise<ScriptResult> {
    return onCore(this, () => this.#exec(script, seconds));
  }

  async #exec(script: string, seconds: number): Promise<ScriptResult> {
    const deadline = awakeMs() + seconds * 1000;
    const secondsLeft = (): number => (deadline - awakeMs()) / 1000;
    while (this.machine.state === 'running') {
      // Services that have yet to start must not be read as broken.
      const { resets } = this.machine;
      if (this.#bootedAt !== resets) {
        const boot = await this.#execOnce('systemctl is-system-running --wait', secondsLeft());
        if (boot && boot.exit !== null && !/Failed to connect/.test(boot.stderr)) this.#bootedAt = resets;
      }
      const result = this.#bootedAt === this.machine.resets ? await this.#execOnce(script, seconds) : undefined;
      if (result) return result;
      if (secondsLeft() <= 0) return { stdout: '', stderr: 'the host cannot be reached', exit: null };
      await sleep(500);
    }
    return { stdout: '', stderr: `the host is down (${this.machine.state})`, exit: null };
  }

  async switchAccount(user: string, sudoers: string): Promise<void> {
    const script = shellAssignments({ admin: ADMIN, account: user, sudoers }) + CREATE_ACCOUNT;
    const { exit, stderr } = await this.exec(script, SLOW_SERVER_SECONDS);
    if (exit !== 0) throw new Error(`The account ${user} could not be created: ${stderr.trim()}`);
    this.user = user;
    const login = await this.login();
    if (login.kind !== 'in') throw new Error(`The new account ${user} cannot log in: ${login.reason}`);
    this.operator.close();
    this.operator = login.shell;
  }

  async login(): Promise<LoginResult> {
    const attempt = await this.#connect(this.user);
    if (attempt.kind !== 'connected') return attempt;
    const { connection, banner } = attempt;
    const ownership = connection === this.#admin ? 'shared' : 'owned';
    return { kind: 'in', shell: openShell(connection, ownership, runAsFor(this.user)), banner };
  }

  loginWithPassword(user: string, password: string): Promise<PasswordLoginResult> {
    return loginWithPassword(this.#server, user, password);
  }

  dial(port: number): Promise<DialResult> {
    return this.#dialer.dial(port);
  }

  reboot(): Promise<void> {
    return onCore(this, () => this.#reboot());
  }

  async #reboot(): Promise<void> {
    const { resets } = this.machine;
    const deadline = awakeMs() + BOOT_SECONDS * 1000;
    const request = await this.exec('systemctl reboot', 60);
    while (this.machine.resets === resets) {
      if (this.machine.state !== 'running' || awakeMs() > deadline) {
        throw new Error(`The lab VM did not reboot: ${request.stderr}`);
      }
      await sleep(100);
    }
    const { exit, stderr } = await this.exec(':', BOOT_SECONDS);
    if (exit !== 0) throw new Error(`The lab VM did not come back: ${stderr}\n${this.machine.output}`);
    // The new boot may well lock us out, and the admin channel can still read it.
    const login = await this.login();
    if (login.kind === 'in') this.operator = login.shell;
  }

  power(): PowerState {
    const { state, resets } = this.machine;
    const cause = this.hasDiskChanged() ? "the VM's disk in the lab's cache was damaged" : this.#clientFailure;
    return cause === undefined ? { state, resets } : { state: 'crashed', resets, cause };
  }

  /** Tries SSH, the agent, then a new login. Undefined means that the script was not started. */
  async #execOnce(script: string, seconds: number): Promise<ScriptResult | undefined> {
    const overSsh = await this.#execOverSsh(script, seconds, RESPONSE_SECONDS);
    if (overSsh) return overSsh;
    if (await agentAnswers(this.machine, RESPONSE_SECONDS)) return execByAgent(this.machine, script, seconds);
    // A login to a guest that is down takes long to fail, so the next round picks up its result.
    this.#reconnecting ??= this.#connect(ADMIN).then((attempt) => {
      if (attempt.kind === 'connected' && attempt.connection !== this.#admin) attempt.connection.close();
      this.#reconnecting = undefined;
    });
    await Promise.race([this.#reconnecting, sleep(RESPONSE_SECONDS * 1000, undefined, { ref: false })]);
    return this.#execOverSsh(script, seconds, Math.max(seconds, RESPONSE_SECONDS));
  }

  async #execOverSsh(script: string, seconds: number, startSeconds: number): Promise<ScriptResult | undefined> {
    const connection = this.#admin;
    if (!connection) return undefined;
    const job = new ScriptJob(script, seconds, 'apart');
    if ((await runJob(connection, job, startSeconds)).kind !== 'not_started') return job.result();
    if (this.#admin === connection) {
      this.#admin = undefined;
      void this.#readoptIfResponsive(connection);
    }
    return undefined;
  }

  async #readoptIfResponsive(connection: SshConnection): Promise<void> {
    const ending = await runJob(connection, new ScriptJob(':', SLOW_SERVER_SECONDS, 'apart'), SLOW_SERVER_SECONDS);
    if (ending.kind === 'exited') this.#admin ??= connection;
  }

  /** The admin channel never reuses this login, since its owner ends it at will. */
  async #openTerminal(window: WindowSize | undefined): Promise<HostTerminal> {
    const attempt = await this.#logIn(this.user);
    if (attempt.kind !== 'connected') throw new Error(`A new SSH login to the host fails (${attempt.reason}).`);
    return openTerminal(attempt.connection, window, runAsFor(this.user));
  }

  async #connect(user: string): Promise<ConnectResult> {
    const attempt = await this.#logIn(user);
    if (attempt.kind === 'connected' && user === ADMIN && !this.#admin?.isOpen) this.#admin = attempt.connection;
    return attempt;
  }

  async #logIn(user: string): Promise<ConnectResult> {
    const attempt = await logIn(this.#server, { username: user, keyring: this.#keyring }, runAsFor(user));
    if (attempt.kind === 'connected') {
      const { connection } = attempt;
      this.#connections.add(connection);
      connection.ended.addEventListener('abort', () => this.#connections.delete(connection));
    }
    return attempt;
  }

  async #openSsh(): Promise<Duplex> {
    const dial = await this.dial(this.sshPort);
    if (dial.kind !== 'open') throw new Error(dial.kind === 'refused' ? 'connection refused' : 'connection timed out');
    const hangUp = (): void => void dial.stream.destroy();
    this.machine.on('down', hangUp);
    return dial.stream.on('close', () => this.machine.off('down', hangUp));
  }

  async #isResponsive(): Promise<boolean> {
    if (await agentAnswers(this.machine, RESPONSE_SECONDS)) return true;
    return (await this.#execOverSsh(':', RESPONSE_SECONDS, RESPONSE_SECONDS))?.exit === 0;
  }
}

function runAsFor(user: string): RunAs {
  return user === ADMIN ? 'root' : 'login';
}
