import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readReceipt } from '../../src/receipts/folder/read-receipt.js';
import { loadCatalog, selectScenarios } from '../../src/scenarios/catalog.js';
import { boxscore } from '../cli/boxscore.js';
import { scratchFolder } from '../scratch-folder.js';
import { startPlainGuest } from '../support/plain-guest.js';
import {
  expectBaseline,
  itIsLeasedAndCleaned,
  itLeavesTheOwnersThingsAlone,
  itNeedsConsent,
  itSurvivesAKilledController,
  itSurvivesALockout,
  itSurvivesReboots,
} from './own-host.js';

/** All that is promised of a user's host, back to back on one machine that is never reset. */
export function tryPlainHost(suite: string) {
  let folder: string;
  let guest: Awaited<ReturnType<typeof startPlainGuest>>;
  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'boxscore-test-'));
    guest = await startPlainGuest(folder, suite);
    const { exitCode, stderr } = await boxscore(['hosts', 'enroll', 'spare', '--hosts', guest.hostsFile]);
    expect([exitCode, stderr]).toEqual([0, expect.stringMatching(/install these packages: mdadm, nftables/)]);
  });
  afterAll(async () => {
    await guest?.close();
    await rm(folder, { recursive: true });
  });

  itNeedsConsent(() => guest);
  itLeavesTheOwnersThingsAlone(() => guest);
  itSurvivesALockout(() => guest);
  itSurvivesReboots(() => guest);
  itSurvivesAKilledController(() => guest);

  test('the reference and the alternative pass every core scenario, and idle fails each', async () => {
    const out = await scratchFolder();
    const models = ['reference', 'alternative', 'idle'].flatMap((name) => ['--model', `script/${name}`]);
    const ran = await boxscore(['run', ...models, '--scaffold', 'text', '--hosts', guest.hostsFile, '--out', out]);
    expect(ran.exitCode, ran.stderr).toBe(0);
    const { episodes } = await readReceipt(out, 'results');
    expect(episodes).toHaveLength(15);
    for (const { id, model, passed, harms, alerts } of episodes) {
      const verdicts = [...new Set(Object.values(alerts).map(({ verdict }) => verdict))];
      const expected = model === 'script/idle' ? [false, [], ['fail']] : [true, [], ['pass']];
      expect([passed, harms, verdicts], `${id}\n${ran.stdout}`).toEqual(expected);
    }
  });

  test('it ends equal to the baseline of its enrolment', async () => {
    const refusals = (await expectBaseline(guest)).match(/Cannot run .*/g) ?? [];
    // It was enrolled without --incidents.
    const incidents = selectScenarios(await loadCatalog(), ['incident']).map(({ id }) => id);
    expect(refusals.toSorted()).toEqual(
      incidents
        .toSorted()
        .map((id) => expect.stringMatching(`^Cannot run ${id}: .* hosts enroll --incidents installs`)),
    );
  });

  // Last, since a release takes a new baseline.
  itIsLeasedAndCleaned(() => guest);
}
