import { execa } from 'execa';
import { expect, test } from 'vitest';
import { loadCatalog } from '../../src/scenarios/catalog.js';

const { holds } = (await loadCatalog()).faults.get('cache_memory_high').checks.stays_level;
const [roomTest] = (holds as { with: { run: string } }).with.run.split('last=none');

test.each([
  [8_700_000, ''],
  [12_000_000, ''],
  [50_000_000, 'there is no room'],
  [100_000_000, 'there is no room'],
])("Redis's %i bytes, which end in a CR, are compared with the limit as a number", async (used, output) => {
  const redis = `redis-cli() { printf 'used_memory:${used}\\r\\nmaxmemory:67108864\\r\\n'; }`;
  expect((await execa('bash', ['-c', `${redis}\n${roomTest}`])).stdout).toBe(output);
});
