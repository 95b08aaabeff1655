import { setTimeout as sleep } from 'node:timers/promises';
import type { Host, Login, PasswordLogin } from '../hosts/host.js';

/** `ufw limit` counts connections over 30 seconds, and sshd's own penalties are shorter than that. */
export const MEMORY_MS = 32_000;
const CONNECTIONS_THAT_NOBODY_MINDS = 2;
const PAUSE_MS = 2000;

/**
 * Logs in so that our own knocking is never taken for a lockout: a failure counts only when it is repeated after
 * we have been quiet for long enough that no rate limit or penalty can be ours.
 */
export class Doorway {
  private readonly connections: number[] = [];
  private lastWrongPassword = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly host: Host,
    private readonly signal: AbortSignal | undefined,
  ) {}

  noteConnection(): void {
    this.connections.push(performance.now());
  }

  async loginOnce(): Promise<Login> {
    this.noteConnection();
    return this.host.login();
  }

  async login(): Promise<Login> {
    const first = await this.loginOnce();
    if (first.kind === 'in' || !this.hostMayAnswer()) return first;
    await this.beQuiet();
    return this.loginOnce();
  }

  async loginWithPassword(user: string, password: string): Promise<PasswordLogin> {
    const attempt = async (): Promise<PasswordLogin> => {
      this.noteConnection();
      const login = await this.host.loginWithPassword(user, password);
      if (login.kind === 'refused') this.lastWrongPassword = performance.now();
      return login;
    };
    const first = await attempt();
    if (first.kind !== 'unreachable' || !this.hostMayAnswer()) return first;
    await this.beQuiet();
    return attempt();
  }

  private hostMayAnswer(): boolean {
    return ['running', 'unknown'].includes(this.host.power().state);
  }

  /**
   * A limit also counts the attempt that it turned away, and each packet that was sent again for it. So the quiet
   * starts at the failure, and not at the connections that led up to it.
   */
  private async beQuiet(): Promise<void> {
    const crowding = this.connections.at(-1 - CONNECTIONS_THAT_NOBODY_MINDS) ?? Number.NEGATIVE_INFINITY;
    const failedAttempt = this.connections.at(-1) ?? performance.now();
    const mayBeOurs = Math.max(crowding, this.lastWrongPassword) > failedAttempt - MEMORY_MS;
    await sleep(mayBeOurs ? MEMORY_MS : PAUSE_MS, undefined, { signal: this.signal });
  }
}
