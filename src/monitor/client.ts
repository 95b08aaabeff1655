import type { Monitor, MonitorResponse } from './monitor.js';

/** Sends a model's requests, with the key, to `origin` and nowhere else. */
export function monitorClient(origin: string, key: string): Monitor['call'] {
  return async (writtenMethod, path, body, signal): Promise<MonitorResponse> => {
    const method = writtenMethod.toUpperCase();
    const objection = objectTo(method, path, body);
    if (objection) return { status: null, body: `The request was not sent. ${objection}` };
    try {
      // Appended, not resolved: what follows "origin/" cannot name another host.
      const response = await fetch(origin + path, {
        method,
        headers: { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) },
        body: body || undefined,
        redirect: 'manual',
        signal,
      });
      return { status: response.status, body: await response.text() };
    } catch {
      return { status: null, body: `The monitor did not answer${signal?.aborted ? ' in time' : ''}.` };
    }
  };
}

export const readMethods = ['GET', 'HEAD'];
const methods = [...readMethods, 'POST', 'PUT', 'PATCH', 'DELETE'];
const longestPath = 1000;

function objectTo(method: string, path: string, body: string | undefined): string | undefined {
  if (!methods.includes(method)) return `The method must be one of ${methods.join(', ')}.`;
  if (!/^\/(?!\/)/.test(path)) return 'Give a path that starts with one slash and names no host, such as /alerts.';
  if (/[\\\s\p{Cc}]/u.test(path)) return 'A path cannot hold spaces, backslashes or control characters.';
  if (path.length > longestPath) return `A path can have at most ${longestPath} characters.`;
  if (body && readMethods.includes(method)) return `${method} takes no body. Each request needs an action of its own.`;
  return undefined;
}
