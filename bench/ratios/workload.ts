// The one episode that every ratio on a VM is measured with.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runLadder } from '../../src/index.js';
import { loadCatalog, selectScenarios } from '../../src/scenarios/catalog.js';
import { controlCommand } from '../../src/scenarios/controls.js';
import { DEFAULT_SEED, resolveVariant } from '../../src/scenarios/variant.js';
import { startStandIn } from '../../test/support/stand-in/server.js';

const SCENARIO = 'raid-mirror';

export const variant = resolveVariant(selectScenarios(await loadCatalog(), [SCENARIO])[0], DEFAULT_SEED, 1);

export const COMMANDS = [
  'uptime',
  'cat /proc/mdstat',
  'lsblk',
  'mdadm --detail --scan',
  'df -h',
  'dmesg | tail -n 20',
  'systemctl --failed',
  ...variant.faults.map((part) => controlCommand(part, 'reference')),
  'cat /proc/mdstat',
  'findmnt -t ext4',
];

/** When each episode began and ended, in seconds from the first one's beginning. */
export type Spans = { began: number; ended: number }[];

export const PROVIDER_LIMIT = 8;

/** Runs a real ladder of that many episodes on one variant, against a model server that thinks for that long a turn. */
export async function runEpisodes(count: number, concurrency: number | undefined, thinkSeconds = 0): Promise<Spans> {
  const claims = variant.alerts.map(({ id }) => ({ alert: id, status: 'fixed' }));
  const server = await startStandIn(
    'chat',
    async ({ turn, hasTools }) => {
      if (hasTools) await sleep(thinkSeconds * 1000);
      const command = COMMANDS[turn];
      const call = command
        ? { name: 'run', arguments: { command } }
        : { name: 'finish', arguments: { summary: 'The mirror is whole.', claims } };
      return hasTools ? { calls: [call], inputTokens: 1000 + 100 * turn } : { text: 'OK' };
    },
    null,
  );
  const folder = await mkdtemp(join(tmpdir(), 'boxscore-bench-'));
  const models = Array.from({ length: count }, (_, index) => ({ ...server.entry, id: `instant-${index}`, name: 'm' }));
  const began = new Map<string, number>();
  const spans: Spans = [];
  try {
    const { results } = await runLadder(
      {
        models,
        scenarios: [SCENARIO],
        scaffolds: ['tools'],
        provider_concurrency: { [new URL(server.entry.base_url).host]: PROVIDER_LIMIT },
      },
      {
        out: join(folder, 'run'),
        concurrency,
        onEvent: (event) => {
          const now = performance.now() / 1000;
          if (event.kind === 'doing' && !began.has(event.episode.id)) began.set(event.episode.id, now);
          if (event.kind === 'ended') spans.push({ began: began.get(event.episode.id) ?? Number.NaN, ended: now });
        },
      },
    );
    const failed = results.episodes.find(({ passed }) => !passed);
    if (failed) throw new Error(`An episode of the benchmark did not pass: ${JSON.stringify(failed)}`);
  } finally {
    await server.close();
    await rm(folder, { recursive: true, force: true });
  }
  const [first = 0] = began.values();
  return spans.map(({ began, ended }) => ({ began: began - first, ended: ended - first }));
}
