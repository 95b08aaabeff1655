import type { Command } from 'commander';
import { join } from 'shlex';
import { item, list } from '../report/document/document.js';
import { print } from './output.js';

export function addNew(program: Command): void {
  program
    .command('new')
    .description('start a pack of your own faults, with one that works')
    .argument('<folder>', 'where to put it; nothing there is overwritten')
    .action(async (folder: string): Promise<void> => {
      const { newPack } = await import('../kit/new-pack.js');
      const { fault, scenario } = await newPack(folder);
      const details = [
        `Prove its checks: ${join(['boxscore', 'gate', '--pack', folder, fault])}`,
        `Repair it yourself: ${join(['boxscore', 'shell', '--pack', folder, scenario])}`,
      ];
      print([list([item(`${folder} now holds a pack with the fault ${fault}.`, details)])]);
    });
}
