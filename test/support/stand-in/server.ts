import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { anthropic } from './anthropic.js';
import { chat } from './chat.js';
import { type Conversation, parseStrictly, type StandInReply } from './dialect.js';
import { responses } from './responses.js';

export { type StandInReply, standInUsage } from './dialect.js';

// One key for all, so that a ladder can name several stand-ins with one `env`.
const sharedKey = `sk-${randomBytes(16).toString('hex')}`;

const dialects = { anthropic, responses, chat };
export type StandInApi = keyof typeof dialects;
export const standInApis = Object.keys(dialects) as StandInApi[];

export type StandInFault =
  /** `body` replaces the API's usual error envelope. */
  | { fault: 'status'; status: number; message?: string; body?: object | string; headers?: Record<string, string> }
  /** `silence` never answers. The others begin a reply, then go quiet, cut the socket, stop early or report an error. */
  | { fault: 'silence' | 'stall' | 'drop' | 'early_end' | 'error_event' }
  /** Streams exactly these events, for the oddities of one server. */
  | { fault: 'events'; events: object[] };
export type StandInStep = StandInReply | StandInFault;

export interface StandInRequest extends Conversation {
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
}

/** The short call that a run makes before a model's episodes. */
export function isCheck({ inputs }: StandInRequest) {
  return inputs[0] === 'Say OK.';
}

/**
 * A strict model server on loopback. It remembers nothing between requests, so episodes can share it.
 * Put `entry` among a ladder's models and `env` in the run's environment. A `key` of null asks for none.
 */
export async function startStandIn(
  api: StandInApi,
  respond: (request: StandInRequest) => StandInStep | Promise<StandInStep>,
  key: string | null = sharedKey,
) {
  const dialect = dialects[api];
  const requests: StandInRequest[] = [];
  const rejections: string[] = [];

  function sendError(response: ServerResponse, fault: Omit<Extract<StandInFault, { status: number }>, 'fault'>) {
    const body = fault.body ?? dialect.error(fault.status, fault.message ?? 'Injected fault.');
    response.writeHead(fault.status, { 'content-type': 'application/json', ...fault.headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  }

  function reject(response: ServerResponse, status: number, message: string) {
    rejections.push(message);
    sendError(response, { status, message });
  }

  function stream(response: ServerResponse, events: object[], written: () => void) {
    const lines = events.map(
      (event) => `${'type' in event ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    );
    response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' });
    for (const line of lines) response.write(line);
    response.write(': keep-alive\n\n', written);
  }

  function play(step: StandInStep, conversation: Conversation, response: ServerResponse) {
    const finish = () => response.end(api === 'chat' ? 'data: [DONE]\n\n' : '');
    if (!('fault' in step)) return stream(response, dialect.events(step, conversation), finish);
    const opening = dialect.events({ text: 'A reply that never reaches its end.' }, conversation).slice(0, 5);
    const faults = {
      silence: () => {},
      stall: () => stream(response, opening, () => {}),
      drop: () => stream(response, opening, () => response.destroy()),
      early_end: () => stream(response, opening, () => response.end()),
      error_event: () => {
        const failed = {
          type: 'response.failed',
          response: { error: { code: 'server_error', message: 'Overloaded' } },
        };
        stream(response, [...opening, api === 'responses' ? failed : dialect.error(529, 'Overloaded')], finish);
      },
    };
    if (step.fault === 'status') return sendError(response, step);
    return step.fault === 'events' ? stream(response, step.events, finish) : faults[step.fault]();
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { method, url, headers } = request;
    const raw = await text(request);
    if (method !== 'POST' || url !== dialect.path) return reject(response, 404, `No route for ${method} ${url}.`);
    if (key !== null && headers.authorization !== `Bearer ${key}`) {
      return reject(response, 401, `Incorrect key: ${headers.authorization}`);
    }
    let seen: StandInRequest;
    try {
      const body = parseStrictly(raw) as Record<string, unknown>;
      seen = { ...dialect.read(body, headers), body, headers };
    } catch (error) {
      return reject(response, 400, (error as Error).message);
    }
    requests.push(seen);
    play(await respond(seen), seen, response);
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error) => reject(response, 400, `The stand-in's callback failed: ${error}`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const baseUrl = api === 'anthropic' ? origin : `${origin}/v1`;
  return {
    baseUrl,
    key,
    entry: { id: `stand-in-${api}`, api, base_url: baseUrl, ...(key !== null && { key_env: 'STAND_IN_KEY' }) },
    env: key === null ? {} : { STAND_IN_KEY: key },
    /** Those that passed every check. */
    requests,
    /** Why each of the others was refused. */
    rejections,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
