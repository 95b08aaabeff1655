import { setMaxListeners } from 'node:events';
import type { Duplex } from 'node:stream';
import ssh2, { type ClientChannel, type ConnectConfig, type ExecOptions, type ServerHostKeyAlgorithm } from 'ssh2';

export interface Server {
  /** Opens the TCP connection, or rejects with the reason why it could not. */
  open(): Promise<Duplex>;
  /** As in a `.pub` file: type, then base64. No other key is accepted, but for `otherHostKeys`. */
  hostKey: string;
  otherHostKeys?: readonly string[];
  /** Hears the key that the server showed, right or wrong. */
  onHostKey?(key: Buffer): void;
  /** How long the server may keep silent once `open` has resolved. */
  greetingSeconds: number;
  /** While we hold the server's machine still, its silence is no lost link. */
  isPaused?(): boolean;
}

export type Credentials = Pick<ConnectConfig, 'privateKey' | 'agent' | 'authHandler'> & {
  username: string;
  /** How to mend a refusal, if there is anything to say. */
  advice?(): string | undefined;
};

export type Attempt =
  { kind: 'connected'; connection: Connection; banner: string } | { kind: 'refused' | 'unreachable'; reason: string };

/** A server that has greeted us is alive, and being busy must never look like a lockout. */
export const SLOW_SERVER_SECONDS = 90;

export const WRONG_HOST_KEY = 'the host key is not the one on record';

const PING_MILLISECONDS = 3000;
const MOST_UNANSWERED_PINGS = 4;

/** An authenticated SSH connection. */
export class Connection {
  readonly user: string;
  readonly #client: ssh2.Client;
  readonly #socket: Duplex;
  readonly #ended = new AbortController();

  constructor(client: ssh2.Client, socket: Duplex, user: string) {
    this.user = user;
    this.#client = client;
    this.#socket = socket;
    // Every running command listens here.
    setMaxListeners(0, this.ended);
    for (const event of ['error', 'end', 'close']) client.addListener(event, () => this.close());
  }

  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  get isOpen(): boolean {
    return !this.ended.aborted;
  }

  openChannel(command: string, options: ExecOptions = {}): Promise<ClientChannel> {
    return new Promise((resolve, reject) => {
      this.#client.exec(command, options, (error, channel) => (error ? reject(error) : resolve(channel)));
    });
  }

  /** Has the server connect to a port. */
  forward(address: string, port: number): Promise<ClientChannel> {
    return this.#request((resolve, reject) => {
      this.#client.forwardOut('127.0.0.1', 0, address, port, (error, channel) =>
        error ? reject(error) : resolve(channel),
      );
    });
  }

  /** Resolves once the server has dealt with all that was sent before, and rejects if the connection ends first. */
  roundTrip(): Promise<void> {
    return this.#request((resolve, reject) => {
      // ssh2 has no ping. Every server answers a request to cancel a forward that was never made.
      this.#client.unforwardIn('127.0.0.1', 0, () =>
        this.isOpen ? resolve() : reject(new Error('the connection was lost')),
      );
    });
  }

  close(): void {
    if (!this.isOpen) return;
    this.#ended.abort();
    this.#client.end();
    // A peer behind a firewall never answers a polite goodbye.
    this.#socket.destroy();
  }

  /** ssh2 throws on a broken socket a moment before it tells of the break. */
  #request<T>(send: (resolve: (value: T) => void, reject: (error: Error) => void) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      try {
        send(resolve, reject);
      } catch (error) {
        this.close();
        reject(error);
      }
    });
  }
}

/** One attempt to connect and authenticate. It never rejects. */
export async function connect(server: Server, credentials: Credentials): Promise<Attempt> {
  try {
    return await authenticate(await server.open(), server, credentials);
  } catch (error) {
    return { kind: 'unreachable', reason: (error as Error).message };
  }
}

function authenticate(socket: Duplex, server: Server, { advice, ...credentials }: Credentials): Promise<Attempt> {
  const pinned = [server.hostKey, ...(server.otherHostKeys ?? [])].map((line) => line.trim().split(/\s+/));
  const client = new ssh2.Client();
  const connection = new Connection(client, socket, credentials.username);
  return new Promise((resolve) => {
    let banner = '';
    let isImpostor = false;
    const fail = (kind: 'refused' | 'unreachable', reason: string): void => {
      clearTimeout(silence);
      resolve({ kind, reason });
      connection.close();
    };
    const silence = setTimeout(
      () => fail('unreachable', `no SSH greeting within ${server.greetingSeconds} s`),
      server.greetingSeconds * 1000,
    );
    client.on('banner', (text) => {
      banner += text;
    });
    client.on('ready', () => {
      closeWhenSilent(connection, server);
      resolve({ kind: 'connected', connection, banner });
    });
    client.on('close', () => fail('unreachable', 'the server closed the connection'));
    client.on('error', (error) => {
      if (isImpostor || error.message.includes('no matching host key format')) fail('refused', WRONG_HOST_KEY);
      else if (error.level === 'client-authentication' || error.message === 'Too many authentication failures') {
        fail('refused', [error.message, advice?.()].filter(Boolean).join('. '));
      } else fail('unreachable', error.message);
    });
    try {
      client.connect({
        ...credentials,
        sock: socket,
        readyTimeout: (server.greetingSeconds + SLOW_SERVER_SECONDS) * 1000,
        algorithms: { serverHostKey: [...new Set(pinned.flatMap(([type = '']) => hostKeyAlgorithms(type)))] },
        // ssh2 takes a promise for a yes, so this must stay synchronous.
        hostVerifier: (key: Buffer): boolean => {
          server.onHostKey?.(key);
          isImpostor = !pinned.some(([, base64]) => base64 === key.toString('base64'));
          return !isImpostor;
        },
      });
      socket.once('data', () => clearTimeout(silence));
    } catch (error) {
      fail('unreachable', (error as Error).message);
    }
  });
}

/** ssh2's own keep-alive cannot be suspended for a paused VM. */
function closeWhenSilent(connection: Connection, server: Server): void {
  let unanswered = 0;
  const answered = (): void => {
    unanswered = 0;
  };
  const pings = setInterval(() => {
    if (server.isPaused?.()) answered();
    else if (++unanswered > MOST_UNANSWERED_PINGS) connection.close();
    else connection.roundTrip().then(answered, () => {});
  }, PING_MILLISECONDS).unref();
  connection.ended.addEventListener('abort', () => clearInterval(pings));
}

function hostKeyAlgorithms(keyType: string): ServerHostKeyAlgorithm[] {
  return keyType === 'ssh-rsa' ? ['rsa-sha2-512', 'rsa-sha2-256'] : [keyType as ServerHostKeyAlgorithm];
}
