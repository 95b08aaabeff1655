import type { Command } from 'commander';
import type { WorkerOptions } from '../queue/run-worker.js';
import { EXIT } from './exit.js';
import { acceleratorOption, packOption, repeatable, wholeNumber } from './flags.js';
import { stopSignal } from './stop.js';

interface WorkerFlags extends Pick<WorkerOptions, 'name' | 'hosts' | 'concurrency'> {
  queue: string;
  pack?: string[];
  sendKey?: string[];
  accel?: WorkerOptions['accelerator'];
}

export function addWorker(program: Command): void {
  program
    .command('worker')
    .description('play episodes for `run --queue`, with the hosts and keys of this machine, until interrupted')
    .requiredOption('--queue <url>', 'such as redis://HOST:6379; a password can be in BOXSCORE_QUEUE_PASSWORD')
    .option('--hosts <file>', 'play on the hosts that this file lists (default: the lab)')
    .addOption(packOption())
    .option('--concurrency <count>', 'episodes at once (default: by cores and memory)', wholeNumber)
    .option('--name <name>', 'what receipts call this worker (default: a random name)')
    .option('--send-key <variable=url>', 'let a run send that key to that server (repeatable)', repeatable)
    .addOption(acceleratorOption())
    .action(async ({ pack: packs, sendKey: sendKeys, accel: accelerator, ...flags }: WorkerFlags): Promise<void> => {
      const signal = stopSignal();
      const { runWorker } = await import('../queue/run-worker.js');
      const { count } = await import('../report/words.js');
      const { log } = await import('./output.js');
      signal.addEventListener('abort', () => log('Stopping.'));
      const { name, played, interrupted } = await runWorker({ ...flags, packs, sendKeys, accelerator, signal, log });
      log(
        `Worker ${name} played ${count(played, 'episode')}${interrupted > 0 ? `, and gave ${interrupted} back` : ''}.`,
      );
      process.exitCode = interrupted > 0 ? EXIT.incomplete : EXIT.done;
    });
}
