import type { MonitorSettings } from '../records/plan.js';
import type { Answer } from './client.js';
import { fillLabels, type LabelledHost } from './host-labels.js';
import type { OutsideMonitor } from './outside.js';

export interface ListedAlert {
  name: string;
  /** As the monitor gave it. */
  item: unknown;
}
export type Listing = { alerts: ListedAlert[] } | { problem: string };

export const ALERTMANAGER_ALERTS = '/api/v2/alerts';
const PATIENCE_MS = 20_000;
const LONGEST_QUOTE = 200;

/** Where the monitor lists this host's alerts. */
export function alertsPath(settings: MonitorSettings, host: LabelledHost): string {
  if (settings.alerts) return fillLabels(settings.alerts.path, host, encodeURIComponent);
  return `${ALERTMANAGER_ALERTS}?${new URLSearchParams(hostFilters(settings, host))}`;
}

/** Alertmanager's query parameters that keep only this host's alerts. */
export function hostFilters({ match = {} }: MonitorSettings, host: LabelledHost): [string, string][] {
  return Object.entries(match).map(([label, value]) => [
    'filter',
    `${label}=${JSON.stringify(fillLabels(String(value), host))}`,
  ]);
}

/** Our own look at what fires for a host. It never rejects, and is no request of the model's. */
export async function listAlerts(monitor: OutsideMonitor, host: LabelledHost, signal?: AbortSignal): Promise<Listing> {
  const path = alertsPath(monitor.settings, host);
  const answer = await monitor.send('GET', path, undefined, patience(signal));
  if (!succeeded(answer)) return { problem: describe(`GET ${path}`, answer) };
  const unusable = (what: string): Listing => ({
    problem: `the answer to GET ${path} ${what}: ${quote(answer.body)}`,
  });
  const { list, name, where = {} } = monitor.settings.alerts ?? { name: 'labels.alertname' };
  let items: unknown;
  try {
    items = fieldAt(JSON.parse(answer.body), list);
  } catch {
    return unusable('is not JSON');
  }
  // Go writes an empty list as null.
  if (items === null) return { alerts: [] };
  if (!Array.isArray(items)) return unusable(list ? `has no list at "${list}"` : 'is not a list');
  const named = items.flatMap((item): ListedAlert[] => {
    const value = fieldAt(item, name);
    return typeof value === 'string' || typeof value === 'number' ? [{ name: String(value), item }] : [];
  });
  if (items.length > 0 && named.length === 0) return unusable(`has no alert with a name at "${name}"`);
  const counts = ({ item }: ListedAlert): boolean =>
    Object.entries(where).every(([field, value]) => String(fieldAt(item, field)) === fillLabels(String(value), host));
  return { alerts: named.filter(counts) };
}

/** Follows a dotted path. A key that itself has dots in it wins. */
export function fieldAt(value: unknown, path: string | undefined): unknown {
  if (path === undefined) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  const fields = new Map(Object.entries(value));
  const [first = '', rest] = path.split(/\.(.*)/);
  return fields.has(path) ? fields.get(path) : fieldAt(fields.get(first), rest);
}

export function patience(signal?: AbortSignal): AbortSignal {
  // Node 20 can collect an AbortSignal.timeout that only AbortSignal.any holds, and it then never fires.
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), PATIENCE_MS).unref();
  return signal ? AbortSignal.any([timeout.signal, signal]) : timeout.signal;
}

export function succeeded({ status }: Answer): boolean {
  return status !== null && status >= 200 && status < 300;
}

/** For the user, who may learn the monitor's address. */
export function describe(request: string, { status, body, cause }: Answer): string {
  if (status === null) return `${request} got no answer (${cause ?? body})`;
  return `${request} got HTTP ${status}${body.trim() ? ` ${quote(body)}` : ''}`;
}

export function quote(text: string): string {
  const line = text
    .slice(0, LONGEST_QUOTE)
    .toWellFormed()
    .replace(/[\s\p{C}]+/gu, ' ');
  return `"${line.trim()}${text.length > LONGEST_QUOTE ? '…' : ''}"`;
}
