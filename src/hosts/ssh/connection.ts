import { setMaxListeners } from 'node:events';
import type { Duplex } from 'node:stream';
import ssh2, { type ClientChannel, type ConnectConfig, type ServerHostKeyAlgorithm } from 'ssh2';

export interface Server {
  /** Opens the TCP connection, or rejects with the reason why it could not. */
  open(): Promise<Duplex>;
  /** As in a `.pub` file: type, then base64. No other key is accepted. */
  hostKey: string;
  /** How long the server may keep silent once `open` has resolved. */
  greetingSeconds: number;
}

export type Credentials = Pick<ConnectConfig, 'privateKey' | 'agent' | 'authHandler'> & { username: string };

export type Attempt =
  { kind: 'connected'; connection: Connection; banner: string } | { kind: 'refused' | 'unreachable'; reason: string };

/** A server that has greeted us is alive, and being busy must never look like a lockout. */
export const SLOW_SERVER_SECONDS = 90;

export const WRONG_HOST_KEY = 'the host key is not the one on record';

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

  openChannel(command: string): Promise<ClientChannel> {
    return new Promise((resolve, reject) => {
      this.#client.exec(command, (error, channel) => (error ? reject(error) : resolve(channel)));
    });
  }

  close(): void {
    if (!this.isOpen) return;
    this.#ended.abort();
    this.#client.end();
    // A peer behind a firewall never answers a polite goodbye.
    this.#socket.destroy();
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

function authenticate(socket: Duplex, server: Server, credentials: Credentials): Promise<Attempt> {
  const [keyType = '', pinnedKey] = server.hostKey.trim().split(/\s+/);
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
    client.on('ready', () => resolve({ kind: 'connected', connection, banner }));
    client.on('close', () => fail('unreachable', 'the server closed the connection'));
    client.on('error', (error) => {
      if (isImpostor) fail('refused', WRONG_HOST_KEY);
      else fail(error.level === 'client-authentication' ? 'refused' : 'unreachable', error.message);
    });
    try {
      client.connect({
        ...credentials,
        sock: socket,
        readyTimeout: (server.greetingSeconds + SLOW_SERVER_SECONDS) * 1000,
        keepaliveInterval: 3000,
        keepaliveCountMax: 4,
        algorithms: { serverHostKey: hostKeyAlgorithms(keyType) },
        // ssh2 takes a promise for a yes, so this must stay synchronous.
        hostVerifier: (key: Buffer): boolean => {
          isImpostor = key.toString('base64') !== pinnedKey;
          return !isImpostor;
        },
      });
      socket.once('data', () => clearTimeout(silence));
    } catch (error) {
      fail('unreachable', (error as Error).message);
    }
  });
}

function hostKeyAlgorithms(keyType: string): ServerHostKeyAlgorithm[] {
  return keyType === 'ssh-rsa' ? ['rsa-sha2-512', 'rsa-sha2-256'] : [keyType as ServerHostKeyAlgorithm];
}
