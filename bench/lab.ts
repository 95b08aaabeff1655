// Measures how much sooner a restored host answers than one booted from cold, and how much memory a VM holds.
import { readFile } from 'node:fs/promises';
import { enterLab } from '../src/hosts/lab/build.js';
import type { Guest } from '../src/hosts/lab/lab.js';

const { lab, base, leave } = await enterLab({ log: console.error });

async function run({ host }: Guest, command: string): Promise<void> {
  const { exit, output } = await host.shell.run(command, { seconds: 600, maxOutputBytes: 2000 });
  if (exit !== 0) throw new Error(`${command} failed: ${output}`);
}

async function median(runs: number, measure: () => Promise<number>): Promise<number> {
  const samples: number[] = [];
  while (samples.length < runs) samples.push(await measure());
  return samples.sort((a, b) => a - b)[Math.floor(runs / 2)] ?? Number.NaN;
}

async function seconds(work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function untilFirstCommand(start: () => Promise<Guest>): Promise<number> {
  let guest: Guest | undefined;
  const elapsed = await seconds(async () => {
    guest = await start();
    await run(guest, 'true');
  });
  await guest?.machine.kill();
  return elapsed;
}

const restore = await median(7, () => untilFirstCommand(() => lab.restore(base)));
const cold = await median(3, () => untilFirstCommand(() => lab.boot(base.name, 'discard')));

const guest = await lab.restore(base);
const command = await median(7, () => seconds(() => run(guest, 'true')));
const install = await seconds(() => run(guest, 'apt-get update && apt-get install -y chrony'));
// Filling the page cache makes the guest touch all of its memory.
await run(guest, 'exec 3</dev/vda; head -c 1G <&3 >/dev/null');
const peak = Number(/VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${guest.machine.pid}/status`, 'utf8'))?.[1]) * 1024;
await guest.machine.kill();
await leave();

console.log(`Restore to first command    ${restore.toFixed(2)} s`);
console.log(`Cold boot to first command  ${cold.toFixed(1)} s (${(cold / restore).toFixed(1)} times as long)`);
console.log(`Each further command        ${command.toFixed(2)} s`);
console.log(`Update and install chrony   ${install.toFixed(0)} s`);
console.log(`QEMU's peak resident memory ${(peak / 1e6).toFixed(0)} MB`);
