import { once } from 'node:events';
import type { Command } from 'commander';
import { join } from 'shlex';
import { UsageError } from '../core/usage-error.js';
import type { BuildOptions } from '../hosts/lab/build.js';
import type { CarriedLab } from '../hosts/lab/transfer/manifest.js';
import { item, list, paragraph } from '../report/document/document.js';
import { count } from '../report/document/words.js';
import { acceleratorOption, incidentsOption, packOption, systemOption } from './flags.js';
import { log, print } from './output.js';
import { stopSignal } from './stop.js';

type LabFlags = Pick<BuildOptions, 'accelerator' | 'system'> & { packs?: string[] };

export function addLab(program: Command): void {
  const lab = program.command('lab').description('manage the built-in VMs');
  lab
    .command('build')
    .description('build the image, unless it is cached')
    .addOption(systemOption())
    .addOption(acceleratorOption())
    .action(build);
  lab
    .command('up')
    .description('run a lab VM as an enrolled SSH host, until interrupted')
    .requiredOption('--hosts-out <file>', 'the hosts file to write once it is ready')
    .addOption(incidentsOption())
    .addOption(packOption())
    .addOption(systemOption())
    .addOption(acceleratorOption())
    .action(up);
  lab
    .command('export')
    .description('write the image and its added packages to a file, for other machines; it holds private keys')
    .argument('[file]', 'the file to write')
    .option('--out <file>', 'the same as [file]')
    .addOption(packOption())
    .addOption(systemOption())
    .addOption(acceleratorOption())
    .action(exportTo);
  lab
    .command('import')
    .description("replace this machine's image with an exported one")
    .argument('<file>', 'what lab export wrote')
    .action(importFrom);
  lab.command('clean').description('empty the cache of images and snapshots').action(clean);
}

async function build(flags: LabFlags): Promise<void> {
  const { buildLab } = await import('../hosts/lab/build.js');
  await buildLab({ ...flags, log });
  print([paragraph('The lab is ready.')]);
}

async function up({
  hostsOut,
  packs = [],
  ...flags
}: LabFlags & { hostsOut: string; incidents?: boolean }): Promise<void> {
  const { labUp } = await import('../kit/manage-hosts.js');
  const signal = stopSignal();
  const held = await unlessStopped(labUp(hostsOut, { ...flags, packs, log, signal }), signal);
  if (!held) return;
  const details = [
    `Run on it: ${join(['boxscore', 'run', '--hosts', hostsOut, ...packs.flatMap((pack) => ['--pack', pack])])}`,
    `Log in: ${join(held.ssh)}`,
    ...Object.entries(held.forwards).map(([guest, local]) => `Its port ${guest} is at 127.0.0.1:${local}`),
  ];
  print([list([item('The lab VM is up. Ctrl-C ends it, and nothing of it is kept.', details)])]);
  await held.ended;
  await held.close();
  if (!signal.aborted) throw new Error('The lab VM has gone down.');
}

async function exportTo(file: string | undefined, { out, ...flags }: LabFlags & { out?: string }): Promise<void> {
  const path = file ?? out;
  if (path === undefined || path !== (out ?? path)) {
    throw new UsageError('Name one file to write, as in: boxscore lab export lab.zip');
  }
  const { exportLab } = await import('../kit/export-lab.js');
  const signal = stopSignal();
  const lab = await unlessStopped(exportLab(path, { ...flags, log, signal }), signal);
  if (!lab) throw new Error(`Stopped before ${path} was written.`);
  tell('Exported', lab, `${path} holds the lab's private SSH keys, so only you may read it. Do not publish it.`);
}

async function importFrom(path: string): Promise<void> {
  const { importLab } = await import('../hosts/lab/transfer/import-image.js');
  const lab = await importLab(path, { log });
  tell('Imported', lab, 'The next run, or boxscore lab build, makes its base snapshot if there is none.');
}

function tell(verb: string, { identity, packageSets }: CarriedLab, advice: string): void {
  const added = packageSets === 0 ? '' : `, with ${count(packageSets, 'set')} of added packages`;
  print([list([item(`${verb} ${identity}${added}.`, [advice])])]);
}

async function clean(): Promise<void> {
  const { cleanLab } = await import('../hosts/lab/build.js');
  await cleanLab();
  print([paragraph("The lab's cache is empty.")]);
}

/** The first use builds the image, which a stop does not wait for. */
function unlessStopped<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result | undefined> {
  return Promise.race([once(signal, 'abort').then(() => undefined), work]);
}
