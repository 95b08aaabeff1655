import type { Dispatcher } from 'undici';
import { FEEDBACK, feedback } from '../../core/protocol/feedback.js';
import { proxyFetch, startOfBody } from '../../core/util/proxy-fetch.js';
import type { Monitor, MonitorResponse } from './monitor.js';

export interface DetailedResponse extends MonitorResponse {
  /** The network error, when no response came. It can name the address, so the model never sees it. */
  cause?: string;
}
export type MonitorSender = (...request: Parameters<Monitor['call']>) => Promise<DetailedResponse>;

export const readMethods = ['GET', 'HEAD'];
const methods = [...readMethods, 'POST', 'PUT', 'PATCH', 'DELETE'];
const MAX_PATH_LENGTH = 1000;
const MAX_REDIRECTS = 5;
const MAX_BODY_MIB = 4;
/** Longer than a key in any encoding. */
const UNSAFE_TAIL_BYTES = 65_536;

/** Sends a model's requests, with the key, to `origin` and nowhere else. */
export function monitorClient(origin: string, key: string): Monitor['call'] {
  return async (...request) => {
    // The caller's signal is the only limit. fetch's own 300 seconds would count the wait for a core.
    const dispatcher = new (await import('undici')).Agent({ headersTimeout: 0 });
    const send = sender(origin, { authorization: `Bearer ${key}` }, (text) => text, dispatcher);
    const { status, body } = await send(...request).finally(() => dispatcher.destroy());
    return { status, body };
  };
}

/** Sends requests below `base`, and follows redirects within its origin. `hide` is applied to every response. */
export function sender(
  base: string,
  headers: Record<string, string>,
  hide: (text: string) => string,
  dispatcher?: Dispatcher,
): MonitorSender {
  const home = new URL(base);
  return async (writtenMethod, path, body, signal) => {
    const method = writtenMethod.toUpperCase();
    const reason = whyNotSendable(method, path, body);
    if (reason) return { status: null, body: feedback('requestNotSent', { reason }) };
    const request: RequestInit = {
      method,
      headers: { ...headers, ...(body && { 'content-type': 'application/json' }) },
      body: body || undefined,
      redirect: 'manual',
      signal,
      dispatcher: dispatcher as RequestInit['dispatcher'],
    };
    try {
      // Appended, not resolved: what follows "origin/" cannot name another host.
      let url = new URL(base + path);
      for (let redirects = 0; ; redirects++) {
        const response = await proxyFetch(url, request);
        const { status } = response;
        const location = [301, 302, 303, 307, 308].includes(status) ? response.headers.get('location') : null;
        if (location === null) return { status, body: await readBody(response, hide) };
        await response.body?.cancel();
        const next = URL.canParse(location, url.href) ? new URL(location, url) : null;
        const notFollowed = (body: string): DetailedResponse => ({ status, body });
        if (!next?.href.startsWith(`${home.origin}/`)) return notFollowed(FEEDBACK.redirectLeaves);
        // These redirects change the method to GET, whose response would say nothing about the write.
        if (!readMethods.includes(method) && status < 307) return notFollowed(FEEDBACK.redirectChangesMethod);
        if (redirects === MAX_REDIRECTS) return notFollowed(feedback('tooManyRedirects', { count: MAX_REDIRECTS }));
        url = next;
      }
    } catch (error) {
      const { cause } = error as { cause?: NodeJS.ErrnoException };
      const body = signal?.aborted ? FEEDBACK.monitorLate : FEEDBACK.monitorSilent;
      return { status: null, body, cause: cause && hide(cause.message || String(cause.code)) };
    }
  };
}

async function readBody(response: Response, hide: (text: string) => string): Promise<string> {
  const limit = MAX_BODY_MIB * 2 ** 20 + UNSAFE_TAIL_BYTES;
  const bytes = await startOfBody(response, limit);
  const text = hide(new TextDecoder().decode(bytes));
  if (bytes.length <= limit) return text;
  // The read may have ended in the middle of a key, which `hide` would not recognise.
  return `${text.slice(0, -UNSAFE_TAIL_BYTES).toWellFormed()}\n${feedback('restNotRead', { mebibytes: MAX_BODY_MIB })}`;
}

function whyNotSendable(method: string, path: string, body: string | undefined): string | undefined {
  if (!methods.includes(method)) return feedback('badMethod', { methods: methods.join(', ') });
  if (!/^\/(?!\/)/.test(path)) return FEEDBACK.badPath;
  if (/[\\\s\p{Cc}]/u.test(path)) return FEEDBACK.pathHasSpaces;
  if (path.length > MAX_PATH_LENGTH) return feedback('pathTooLong', { characters: MAX_PATH_LENGTH });
  if (hasParentSegment(path)) return FEEDBACK.pathGoesUp;
  if (body && readMethods.includes(method)) return feedback('bodyNotAllowed', { method });
  return undefined;
}

/** Servers and proxies decode dots and slashes, some twice, and some ignore what follows a semicolon. */
function hasParentSegment(path: string): boolean {
  const decoded = path
    .replace(/[?#].*/, '')
    .replace(/%(?:25)*(2e|2f|5c|3b)/gi, (_whole, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return /[/\\]\.\.(?:[/\\;]|$)/.test(decoded);
}
