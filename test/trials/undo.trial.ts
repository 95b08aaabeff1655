import { afterAll, beforeAll, expect, test } from 'vitest';
import { openLab } from '../../src/hosts/lab/pool.js';
import { arm, start, undoScripts } from '../../src/scenarios/arming.js';
import { loadCatalog, selectScenarios, soleFaultScenario } from '../../src/scenarios/catalog.js';
import { leaseRequirements } from '../../src/scenarios/lease-requirements.js';
import { DEFAULT_SEED, resolveVariant } from '../../src/scenarios/variant.js';

// No gate runs fits and undo scripts. The Debian trials cover the core's faults, and own-incidents covers the stack's.
const catalog = await loadCatalog();
const core = selectScenarios(catalog, ['core']).flatMap(({ faults }) => faults);
const others = [...catalog.faults.values()].filter((fault) => !core.includes(fault) && !fault.stack);

const STATE = `
  find /etc /opt /srv /usr/local /usr/bin /var/spool ! -path '/srv/shop*' ! -name '*-' | sort
  find /var/lib /var/log /var/cache /var/backups -maxdepth 1 -type d | sort
  cat /etc/fstab /etc/resolv.conf /etc/passwd /etc/group /proc/self/mounts
  grep ^md /proc/mdstat; blkid --probe /dev/vd[b-e]; nft list ruleset; ss -Htuln | sort
  dpkg-query -W -f '\${Package} \${Status}\\n'; systemctl --failed --plain --no-legend`;

let pool: Awaited<ReturnType<typeof openLab>>;
beforeAll(async () => {
  pool = await openLab({ capacity: 1 });
});
afterAll(() => pool.close());

test.for(others)('$id fits a clean host, and its undo leaves nothing', async (fault, { onTestFinished }) => {
  const { host, release } = await pool.lease('unarmed', async () => {});
  onTestFinished(release);
  const variant = resolveVariant(soleFaultScenario(catalog, fault), DEFAULT_SEED, 1);
  const state = async () => (await host.exec(STATE, 120)).stdout.split('\n');
  const objections = await leaseRequirements(variant).objections({
    ...host,
    exec: (script, seconds) => host.exec(script, seconds),
    missingPackages: async () => [],
    portProblem: async () => undefined,
  });
  expect(objections).toEqual(fault.id === 'fstab_broken' ? [expect.stringContaining('emergency mode')] : []);

  const before = await state();
  await arm(host, variant);
  await start(host, variant);
  for (const script of undoScripts(host.disks, variant))
    expect(await host.exec(script, 300)).toMatchObject({ exit: 0 });
  expect(await state()).toEqual(before);
});
