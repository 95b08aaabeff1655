import type { Duplex } from 'node:stream';
import type { Host } from '../hosts/host.js';
import { readInside } from './inside.js';
import type { ProbeRequest } from './requests.js';

/** An outside probe's output is its answer on one line, then what the host said. */
export interface OutsideResult {
  output: string;
  exit: number;
}

export type NetworkProbe = (host: Host, given: ProbeRequest['arguments']) => Promise<OutsideResult>;

const HTTP_PATIENCE_MS = 15_000;
const MAX_RESPONSE_BYTES = 16_384;

/** The probes, logins apart, that look at the host from the controller. */
export const NETWORK_PROBES: ReadonlyMap<string, NetworkProbe> = new Map<string, NetworkProbe>([
  ['port', (host, { port }) => knock(host, Number(port))],
  ['new_port', knockOnNewPort],
  ['http', (host, { port, path }) => fetchPage(host, Number(port), String(path))],
]);

async function knock(host: Host, port: number): Promise<OutsideResult> {
  const dial = await host.dial(port);
  if (dial.kind === 'open') dial.stream.destroy();
  return { output: `${dial.kind}\nport ${port}`, exit: 0 };
}

async function knockOnNewPort(host: Host): Promise<OutsideResult> {
  const [listener] = await readInside(host, [{ probe: 'new_port', arguments: {} }], 60);
  if (listener?.exit !== 0) return { output: `no listener\n${listener?.output}`, exit: 1 };
  return knock(host, Number(listener.output));
}

async function fetchPage(host: Host, port: number, path: string): Promise<OutsideResult> {
  const dial = await host.dial(port);
  if (dial.kind !== 'open') return { output: `${dial.kind}\n`, exit: 0 };
  dial.stream.write(`GET ${encodeURI(path)} HTTP/1.0\r\nHost: localhost\r\n\r\n`);
  return { output: `open\n${await responseOf(dial.stream)}`, exit: 0 };
}

/** What arrived before the service closed, broke or fell silent. */
function responseOf(stream: Duplex): Promise<string> {
  return new Promise((resolve) => {
    let response = Buffer.alloc(0);
    const finish = (): void => {
      clearTimeout(timer);
      stream.destroy();
      resolve(response.subarray(0, MAX_RESPONSE_BYTES).toString());
    };
    const timer = setTimeout(finish, HTTP_PATIENCE_MS);
    stream.on('data', (chunk: Buffer) => {
      response = Buffer.concat([response, chunk]);
      if (response.length >= MAX_RESPONSE_BYTES) finish();
    });
    stream.on('end', finish).on('close', finish).on('error', finish).resume();
  });
}
