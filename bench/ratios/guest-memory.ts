import { readFileSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { total } from '../../src/core/util/lists.js';
import { words } from '../../src/core/util/parse-text.js';
import { openLab } from '../../src/hosts/lab/pool.js';
import { RELEASE, ROOT, withCheckout } from './checkout.js';

const GUESTS = 8;
const WORK = 'uptime; lsblk; df -h; dmesg | tail; systemctl --failed; journalctl -n 50; ss -ltn; ps aux';

/** The proportional set size of each QEMU that this process has started, in MB. */
export function guestsMb(): number[] {
  const read = (pid: string | number, file: string): string => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  return words(read(process.pid, `task/${process.pid}/children`))
    .filter((pid) => read(pid, 'comm').startsWith('qemu'))
    .map((pid) => (Number(/^Pss:\s*(\d+)/m.exec(read(pid, 'smaps_rollup'))?.[1]) * 1024) / 1e6);
}

export function releaseOverOurGuest(report: (line: string) => void): Promise<number> {
  return withCheckout(RELEASE, async (folder) => {
    await symlink(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
    const release = await furtherGuestMb((await import(join(folder, 'src/hosts/lab/pool.ts'))).openLab);
    const ours = await furtherGuestMb(openLab);
    report(`Each further guest: ${release.toFixed(0)} MB in release ${RELEASE}, and ${ours.toFixed(0)} MB now`);
    return release / ours;
  });
}

async function furtherGuestMb(open: typeof openLab): Promise<number> {
  const pool = await open({ capacity: GUESTS });
  try {
    const samples: number[][] = [];
    while (samples.length < GUESTS) {
      const { host } = await pool.lease('bench: memory', async () => {});
      const { exit, stderr } = await host.exec(WORK, 120);
      if (exit !== 0) throw new Error(`The guest's commands failed: ${stderr}`);
      samples.push(guestsMb());
    }
    const [first = [], last = []] = [samples[0], samples.at(-1)];
    return (total(last) - total(first)) / (last.length - first.length);
  } finally {
    await pool.close();
  }
}
