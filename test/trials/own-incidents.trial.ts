import { expect, test } from 'vitest';
import { readReceipt } from '../../src/receipts/folder/read-receipt.js';
import { loadCatalog, rolesOf, selectScenarios } from '../../src/scenarios/catalog.js';
import { boxscore } from '../cli/boxscore.js';
import { scratchFolder } from '../scratch-folder.js';
import { enrolledHosts } from './enrolled-hosts.js';

// No gate runs the undo scripts of the stack and its faults.
const catalog = await loadCatalog();
const incidents = selectScenarios(catalog, ['incident']);

test('every fault of the stack is in an incident', () => {
  const played = incidents.flatMap(({ faults }) => faults.map(({ id }) => id));
  expect([...catalog.faults.values()].flatMap(({ id, stack }) => (stack && !played.includes(id) ? id : []))).toEqual(
    [],
  );
});

test.each(incidents)(
  "the reference passes $id on the user's hosts, and they are left as they were",
  async (incident) => {
    const names = ['db', 'spare', 'third'].slice(0, rolesOf(incident).length);
    const settings = incident.rehearsal?.reboot.length ? { reboot_seconds: 600 } : {};
    const { hostsFile, state, before } = await enrolledHosts(names, settings);
    const out = await scratchFolder();
    const flags = ['--scenario', incident.id, '--model', 'script/reference', '--scaffold', 'text'];
    const { exitCode, stderr } = await boxscore(['run', ...flags, '--hosts', hostsFile, '--out', out]);
    expect(exitCode, stderr).toBe(0);
    expect((await readReceipt(out, 'results')).episodes).toMatchObject([{ passed: true, impact: { lost_writes: 0 } }]);
    expect(stderr).not.toContain('quarantine');
    expect(await state()).toEqual(before);
  },
);
