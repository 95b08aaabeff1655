import { cp, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scratchFolder } from '../scratch-folder.js';

/** A pack with the fault `own_disk` and the scenario `own`. */
export async function ownPack() {
  const pack = await scratchFolder();
  const fault = join(pack, 'faults', 'own_disk');
  await cp(new URL('../../src/scenarios/faults/disk_space_high', import.meta.url), fault, { recursive: true });
  await mkdir(join(pack, 'catalog'));
  await writeFile(join(pack, 'catalog', 'own.yaml'), 'title: Own\ntier: mine\nfamily: disks\nfaults: own_disk\n');
  return { pack, runbook: join(fault, 'runbook.md') };
}
