import type { Command } from 'commander';
import type { System } from '../core/systems.js';
import { item, list } from '../report/document/document.js';
import { EXIT } from './exit.js';
import { systemOption } from './flags.js';
import { print } from './output.js';

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('show what this machine lacks, and how to fix it')
    .addOption(systemOption())
    .action(doctor);
}

async function doctor(options: { system?: System }): Promise<void> {
  const { diagnose } = await import('../hosts/lab/prerequisites.js');
  const findings = await diagnose(options);
  const { sandboxProblem } = await import('../players/agent/sandbox/check.js');
  const problem = await sandboxProblem();
  // It does not decide the exit status, since runs without agents work without it.
  const sandbox = {
    name: 'sandbox (only for agents)',
    ok: !problem,
    detail: problem?.cause ?? 'bubblewrap works',
    mend: problem?.remedy,
  };
  const items = [...findings, sandbox].map(({ name, ok, detail, mend }) =>
    item({ text: `${ok ? '✓' : '✗'} ${name}: ${detail}`, tone: ok ? 'good' : 'bad' }, mend ? [mend] : []),
  );
  print([list(items)]);
  process.exitCode = findings.every(({ ok }) => ok) ? EXIT.done : EXIT.usage;
}
