import type { ServerResponse } from 'node:http';
import type { WireApi } from '../../model/entry.js';
import { parseObject } from '../../model/providers/json-object.js';
import type { WrittenReply } from './reply-formats.js';

const KEEP_ALIVE_MS = 15_000;

/** Answers one request of an agent. A reply is sent only when it is complete, so the agent never sees our retries. */
export class Responder {
  private stream = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly response: ServerResponse,
    private readonly api: WireApi,
  ) {
    response.on('close', () => clearInterval(this.timer));
  }

  get isClientGone(): boolean {
    return this.response.destroyed;
  }

  /** Keeps the agent's own timeout from firing. The status is not sent at once, so that a quick error still has its own. */
  keepAlive(stream: boolean): void {
    this.stream = stream;
    if (this.isClientGone) return;
    const ping = this.api === 'anthropic' ? eventText({ type: 'ping' }) : ': keep-alive\n\n';
    this.timer = setInterval(() => this.begin(200, stream).write(stream ? ping : '\n'), KEEP_ALIVE_MS);
  }

  reply({ whole, events }: WrittenReply): void {
    if (!this.stream) this.json(200, whole);
    else this.end(200, true, events.map(eventText).join('') + (this.api === 'chat' ? 'data: [DONE]\n\n' : ''));
  }

  /** If the message quotes a provider's error, that is passed on, since agents recognise its codes. */
  error(status: number, message: string): void {
    const quoted = parseObject(message.replace(/^HTTP \d+: /, ''))?.error;
    const type = { 401: 'authentication_error', 429: 'rate_limit_error', 500: 'api_error' }[status];
    const error = typeof quoted === 'object' && quoted ? quoted : { type: type ?? 'invalid_request_error', message };
    const failed = { type: 'response.failed', response: { status: 'failed', error } };
    const event = { anthropic: { type: 'error', error }, responses: failed, chat: { error } }[this.api];
    if (this.stream && this.response.headersSent) this.end(status, true, eventText(event));
    else this.json(status, { type: 'error', error });
  }

  json(status: number, body: object): void {
    this.end(status, false, JSON.stringify(body));
  }

  private end(status: number, stream: boolean, text: string): void {
    clearInterval(this.timer);
    this.begin(status, stream).end(text);
  }

  private begin(status: number, stream: boolean): ServerResponse {
    if (this.response.headersSent) return this.response;
    return this.response.writeHead(status, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
  }
}

function eventText(event: Record<string, unknown>): string {
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
}
