import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { UsageError } from '../core/usage-error.js';
import { item, list, paragraph } from '../report/document/document.js';
import { EXIT } from './exit.js';
import { incidentsOption, packOption } from './flags.js';
import { log, print } from './output.js';

interface HostsFlags {
  hosts: string;
  packs?: string[];
  incidents?: boolean;
  fingerprint?: string;
  yes?: boolean;
}

export function addHosts(program: Command): void {
  const hosts = program.command('hosts').description('manage your own hosts');
  const command = (name: string, description: string): Command =>
    hosts.command(name).description(description).option('--hosts <file>', 'the hosts file', 'hosts.yaml');
  command('check', 'say which scenarios each host can run; change nothing').addOption(packOption()).action(check);
  command('enroll', "pin a host's key, prepare it, and mark it as disposable")
    .argument('<name>', 'its name in the hosts file')
    .addOption(packOption())
    .addOption(incidentsOption())
    .option('--fingerprint <sha256>', 'the host key to trust, if none is on record')
    .option('--yes', 'do not ask before preparing the host')
    .action(enroll);
  command('release', "end a quarantine, and take the host's current state as its baseline")
    .argument('<name>', 'its name in the hosts file')
    .action(release);
}

async function check({ hosts, packs }: HostsFlags): Promise<void> {
  const { checkHosts } = await import('../kit/manage-hosts.js');
  const { hostsReport, isUsable } = await import('../report/commands/hosts-report.js');
  const reports = await checkHosts(hosts, { packs });
  print(hostsReport(reports));
  process.exitCode = reports.every(isUsable) ? EXIT.done : EXIT.usage;
}

async function enroll(name: string, { hosts, packs, incidents, fingerprint, yes }: HostsFlags): Promise<void> {
  const { enrollHost } = await import('../kit/manage-hosts.js');
  await enrollHost(hosts, name, {
    packs,
    incidents,
    async trustNewKey(shown) {
      if (fingerprint !== undefined)
        return fingerprint.trim().replace(/^SHA256:/, '') === shown.replace(/^SHA256:/, '');
      const advice = `${name} shows the host key ${shown}. Compare it with "ssh-keygen -lf" on the host itself`;
      if (!process.stdin.isTTY) throw new UsageError(`${advice}, and repeat this command with --fingerprint ${shown}`);
      return ask(`${advice}. Is it right?`);
    },
    async confirm({ target, steps }) {
      for (const line of [`Enrolling ${target} will:`, ...steps.map((step) => `  - ${step}`)]) log(line);
      return yes === true || !process.stdin.isTTY || ask('Continue?');
    },
  });
  print([paragraph(`${name} is enrolled. To see what it can run: boxscore hosts check --hosts ${hosts}`)]);
}

async function release(name: string, { hosts }: HostsFlags): Promise<void> {
  const { releaseHost } = await import('../kit/manage-hosts.js');
  const details = await releaseHost(hosts, name);
  const state = details.length === 0 ? 'It equals its baseline.' : 'Its baseline now includes these differences:';
  print([list([item(`${name} is released. ${state}`, details)])]);
}

async function ask(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => 'no');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
