import { setTimeout as sleep } from 'node:timers/promises';
import { offCore, onCore } from '../hosts/core-claim.js';
import type { Host, LoginResult } from '../hosts/host.js';
import type { Phase, Reading } from '../receipts/formats/evidence.js';
import { type RawReading, runHostProbes } from './host-probes.js';
import { LoginProbe, RATE_LIMIT_WINDOW_MS } from './login-probe.js';
import { NETWORK_PROBES, type NetworkProbe, type NetworkResult } from './network-probes.js';
import { distinct, LOGIN, POWER, type ProbeRequest } from './requests.js';

/** Generous, since a batch that is cut short by a busy controller would make a verdict unknown. */
const BATCH_SECONDS = 120;
/** With this many recent connections to a port, a failure may come from a firewall's rate limit. */
const RATE_LIMIT_CONNECTIONS = 4;

/** Takes readings from one host. It rejects only when the controller fails, never because of the host's state. */
export class Prober {
  private readonly loginProbe: LoginProbe;
  /** When we last connected, by port. */
  private readonly connections = new Map<string, number[]>();
  /** Once a lockout is proven, later failures are not retried. */
  private lockedOut = false;

  constructor(
    private readonly host: Host,
    /** Passwords by name. A reading holds only the name. */
    private readonly secrets: Readonly<Record<string, string>>,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.loginProbe = new LoginProbe(host, signal);
  }

  /** Host probes run in one batch, in the order given. Network probes run at the same time. */
  read(requests: readonly ProbeRequest[], phase: Phase, seconds: number = BATCH_SECONDS): Promise<Reading[]> {
    return onCore(this.host, () => this.readNow(requests, phase, seconds));
  }

  private async readNow(requests: readonly ProbeRequest[], phase: Phase, seconds: number): Promise<Reading[]> {
    const wanted = distinct(requests);
    const onHost = wanted.filter(isHostProbe);
    const passwords = wanted.filter(({ probe }) => probe === 'password_login');
    const readings = await Promise.all([
      runHostProbes(this.host, onHost, seconds).then((raw) =>
        onHost.flatMap((request, index) => (raw[index] ? { ...request, phase, ...raw[index] } : [])),
      ),
      wanted.some(isLogin) ? this.readLogins(passwords, phase) : [],
      ...wanted.map((request) => {
        const probe = NETWORK_PROBES.get(request.probe);
        return probe ? timed(request, phase, () => this.probeNetwork(probe, request, phase)) : [];
      }),
    ]);
    const power = wanted.some(({ probe }) => probe === 'power') ? [await this.readPower(phase)] : [];
    return [...readings.flat(), ...power];
  }

  /** Records that another client has connected to sshd from our address. */
  noteConnection(): void {
    this.loginProbe.noteConnection();
  }

  /** If the login works, the caller must close its shell. */
  login(phase: Phase): Promise<{ login: LoginResult; reading: Reading }> {
    return onCore(this.host, () => this.loginNow(phase));
  }

  /** It takes no second hold on the core, which would keep the core through the wait for a rate limit. */
  private async loginNow(phase: Phase): Promise<{ login: LoginResult; reading: Reading }> {
    const started_ms = Date.now();
    const login = await (this.lockedOut ? this.loginProbe.loginOnce() : this.loginProbe.login());
    this.lockedOut = login.kind !== 'in';
    const output = `${login.kind}\n${login.kind === 'in' ? login.banner : login.reason}`;
    return { login, reading: { ...LOGIN, phase, started_ms, ended_ms: Date.now(), output, exit: 0 } };
  }

  /** The key login comes first, so that a ban after a failed password cannot look like a lockout. */
  private async readLogins(passwordRequests: ProbeRequest[], phase: Phase): Promise<Reading[]> {
    const { login, reading } = await this.loginNow(phase);
    if (login.kind === 'in') login.shell.close();
    const readings = [reading];
    for (const request of passwordRequests) {
      readings.push(await timed(request, phase, () => this.tryPassword(request, login)));
    }
    return readings;
  }

  /** Sets the fault's password for one login, in case the player changed it, and then restores the earlier hash. */
  private async tryPassword({ arguments: given }: ProbeRequest, keyLogin: LoginResult): Promise<NetworkResult> {
    const [user, password] = [String(given.user), this.secrets[String(given.secret)]];
    if (password === undefined) throw new Error(`no fault declares the secret "${given.secret}"`);
    if (keyLogin.kind === 'unreachable') return { output: `unreachable\n${keyLogin.reason}`, exit: 1 };
    const setPassword = async (value: Record<string, string>): Promise<RawReading | undefined> =>
      (await runHostProbes(this.host, [{ probe: 'lend_password', arguments: { user, ...value } }], BATCH_SECONDS))[0];
    const changed = await setPassword({ password });
    if (changed?.exit !== 0) return { output: 'unreachable\nthe test password could not be set', exit: 1 };
    const login = await this.loginProbe.loginWithPassword(user, password);
    const hash = /^replaced (.*)$/m.exec(changed.output)?.[1];
    if (hash !== undefined) await setPassword({ hash });
    return 'reason' in login
      ? { output: `unreachable\n${login.reason}`, exit: 1 }
      : { output: `${login.kind}\n`, exit: 0 };
  }

  /** A rate limit that our own timeline readings have used up must not look like an outage. */
  private async probeNetwork(probe: NetworkProbe, request: ProbeRequest, phase: Phase): Promise<NetworkResult> {
    const key = String(request.arguments.port);
    const recent = (this.connections.get(key) ?? []).filter((at) => at > performance.now() - RATE_LIMIT_WINDOW_MS);
    this.connections.set(key, [...recent, performance.now()]);
    const result = await probe(this.host, request.arguments);
    if (typeof phase === 'number' || result.output.startsWith('open') || recent.length < RATE_LIMIT_CONNECTIONS)
      return result;
    await offCore(this.host, () => sleep(RATE_LIMIT_WINDOW_MS, undefined, { signal: this.signal }));
    return probe(this.host, request.arguments);
  }

  private readPower(phase: Phase): Promise<Reading> {
    const { state, resets } = this.host.power();
    return timed(POWER, phase, async () => ({ output: `state=${state}\nresets=${resets ?? 'unknown'}\n`, exit: 0 }));
  }
}

export function isHostProbe(request: ProbeRequest): boolean {
  return !isLogin(request) && !NETWORK_PROBES.has(request.probe) && request.probe !== 'power';
}

function isLogin({ probe }: ProbeRequest): boolean {
  return probe === 'login' || probe === 'password_login';
}

async function timed(request: ProbeRequest, phase: Phase, take: () => Promise<NetworkResult>): Promise<Reading> {
  const started_ms = Date.now();
  const result = await take();
  return { ...request, phase, started_ms, ended_ms: Date.now(), ...result };
}
