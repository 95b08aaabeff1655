import type { Duplex, Readable } from 'node:stream';

export interface ScriptResult {
  stdout: string;
  stderr: string;
  /** Null when the script never ended: the deadline passed, or no way into the host was left. */
  exit: number | null;
}

export interface CommandResult {
  ending: 'exited' | 'timed_out' | 'link_lost';
  /** Null unless the command exited. */
  exit: number | null;
  /** Both streams as one, cut to head and tail with a note of what was left out. */
  output: string;
}

export interface CommandLimits {
  seconds: number;
  maxOutputBytes: number;
}

/** One SSH login. */
export interface Shell {
  /** Runs a command once, as root in a fresh bash, with no terminal and no input. It never rejects. */
  run(command: string, limits: CommandLimits): Promise<CommandResult>;
  readonly isOpen: boolean;
  close(): void;
}

/** `in` means that the key was accepted and sudo gave root. */
export type Login = { kind: 'in'; shell: Shell; banner: string } | { kind: 'refused' | 'unreachable'; reason: string };

export type PasswordLogin = { kind: 'accepted' | 'refused' } | { kind: 'unreachable'; reason: string };

/** `open` means that the host itself completed the handshake, whatever a forwarder on the way did. */
export type Dial = { kind: 'open'; stream: Duplex } | { kind: 'refused' | 'filtered' };

/** What is known of the machine from outside it. `crashed` is our own failure, never the model's. */
export interface Power {
  state: 'running' | 'powered_off' | 'crashed' | 'unknown';
  /** Restarts seen since the lease began, or null where they cannot be seen from outside. */
  resets: number | null;
  /** What went wrong, when `crashed` is something other than the end of a VM. */
  cause?: string;
}

/** What the host's own timer did once the controller had been shut out. Times are on the controller's clock. */
export interface Rescue {
  /** When the controller was last heard. Outside readings between this and `restoredMs` show the host as it was left. */
  silentMs: number;
  restoredMs: number;
  /** The output of each script that was left with the timer. Empty when it could not be kept. */
  saved: { stdout: string; started_ms: number; ended_ms: number }[];
}

/** Stands in for a console. After a rescue the host gives no more readings and no login, so it cannot help a verdict. */
export interface Lifeline {
  /** The longest that a host can stay silent and still come back. */
  readonly comebackSeconds: number;
  /** The judge cannot get in just now, so a rescue may follow. */
  readonly isSilent: boolean;
  readonly rescue: Rescue | undefined;
  /** Leaves scripts that the timer runs, in order, before it changes anything. */
  leave(scripts: readonly string[]): Promise<void>;
}

export interface WindowSize {
  rows: number;
  columns: number;
}

/** A root shell that lasts, for a person. */
export interface Terminal {
  readonly stream: Duplex;
  /** Silent on a pseudo-terminal, which has one stream for both. */
  readonly errors: Readable;
  readonly ended: Promise<'exited' | 'link_lost'>;
  resize(window: WindowSize): void;
  close(): void;
}

/** How someone other than a model gets in. */
export interface Entrance {
  /** For an SSH client other than ours: the host's public key, and the path of the key that logs in. */
  readonly keys: { hostKey: string; identityFile: string };
  /** A fresh login, with a pseudo-terminal if there is a window. It rejects with the reason when the login fails. */
  openTerminal(window: WindowSize | undefined): Promise<Terminal>;
}

export interface Host {
  readonly name: string;
  /** What a ladder's monitor can name as `{{host.NAME}}`. */
  readonly labels: Readonly<Record<string, string>>;
  /** The account that logs in. It has passwordless sudo. */
  readonly user: string;
  /** The port on which sshd listens, as the host sees it. */
  readonly sshPort: number;
  /** The address that the host sees the controller come from. */
  readonly controllerAddress: string;
  /** Blank block devices that keep their path and content across a reboot. */
  readonly disks: readonly string[];
  /** The login made for the lease. Closing it leaves the judge's way in open. */
  readonly shell: Shell;
  /** Absent where the judge has a console. */
  readonly lifeline?: Lifeline;
  /** Absent on a user's host, whose rescue timer must know of each command. */
  readonly entrance?: Entrance;
  /**
   * The judge's way in: runs a bash script as root, sent on standard input so that no log or process list shows it.
   * It outlives a lockout and reconnects after a reboot where it can. A script is never started twice. It never rejects.
   */
  exec(script: string, seconds: number): Promise<ScriptResult>;
  /** One fresh key login, with no retry. */
  login(): Promise<Login>;
  /** One connection that tries the password, and keyboard-interactive too where that is offered. */
  loginWithPassword(user: string, password: string): Promise<PasswordLogin>;
  /** Connects to a TCP port from outside. It rejects when the dialling itself failed. */
  dial(port: number): Promise<Dial>;
  /** Reboots, and resolves once `exec` works in the new boot. */
  reboot(): Promise<void>;
  power(): Power;
}

export interface Lease {
  /** Prepared, with its clock set. */
  readonly host: Host;
  release(): Promise<void>;
}

/** A host that is not armed, and is only looked at. */
export interface Candidate extends Pick<Host, 'name' | 'disks' | 'controllerAddress' | 'exec'> {
  readonly mayReboot: boolean;
  clockSkewSeconds(): Promise<number>;
  missingPackages(packages: readonly string[]): Promise<string[]>;
  /** Why a service that is put on this port could not be probed from outside, if so. */
  portProblem(port: number): Promise<string | undefined>;
}

/** What a lease asks of its host. A lab VM is thrown away, and needs only the packages. */
export interface Terms {
  /** Debian packages that must be installed before `prepare` runs. */
  readonly packages: readonly string[];
  /** Why `prepare` must not run there. It changes nothing. */
  objections(host: Candidate): Promise<string[]>;
  /** The scripts that take `prepare` back, in order. */
  undo(host: Candidate): string[];
}

/** No host of the pool can take the lease, however long one waits. */
export class NoHostError extends Error {}

/** A lease that will be asked for soon. */
export interface Expected {
  key: string;
  packages: readonly string[];
}

export interface HostPool {
  /** Names what the hosts are made from: for the lab, the image's recipe and package versions. */
  readonly identity: string;
  /** How many leases can be held at once. Further calls wait. */
  readonly capacity: number;
  /** Gives a clean host on which `prepare` has run. Leases with one key may share the result of one `prepare`. */
  lease(key: string, prepare: (host: Host) => Promise<void>, signal?: AbortSignal, terms?: Terms): Promise<Lease>;
  /** Names the leases that come next, in order, so that their hosts can be made ready. It binds nobody. */
  expect?(leases: readonly Expected[]): void;
  /** Ends every host that is still leased. */
  close(): Promise<void>;
}
