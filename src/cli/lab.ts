import type { Command } from 'commander';
import type { RunOptions } from '../ladder/run-ladder.js';
import { acceleratorOption } from './flags.js';

export function addLab(program: Command): void {
  const lab = program.command('lab').description('manage the built-in VMs');
  lab.command('build').description('build the image, unless it is cached').addOption(acceleratorOption()).action(build);
  lab.command('clean').description('empty the cache of images and snapshots').action(clean);
}

async function build({ accel }: { accel?: RunOptions['accelerator'] }): Promise<void> {
  const { buildLab } = await import('../hosts/lab/build.js');
  const { log, print } = await import('./output.js');
  await buildLab({ log, accelerator: accel });
  print([{ kind: 'paragraph', text: 'The lab is ready.' }]);
}

async function clean(): Promise<void> {
  const { cleanLab } = await import('../hosts/lab/build.js');
  const { print } = await import('./output.js');
  await cleanLab();
  print([{ kind: 'paragraph', text: "The lab's cache is empty." }]);
}
