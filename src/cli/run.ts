import type { Command } from 'commander';
import type { Ladder } from '../ladder/plan/ladder-file.js';
import type { ModelFlags } from '../ladder/plan/model-flags.js';
import type { RunOptions } from '../ladder/run-ladder.js';
import type { Factor } from '../receipts/formats/axes.js';
import type { Demands } from '../results/demands.js';
import { EXIT } from './exit.js';
import {
  acceleratorOption,
  failOn,
  forModel,
  packOption,
  price,
  rate,
  repeatable,
  systemOption,
  usdOrNone,
  wholeNumber,
} from './flags.js';
import { log, print } from './output.js';
import { stopSignals } from './stop.js';

interface RunFlags
  extends Demands,
    ModelFlags,
    Pick<Ladder, Factor | 'attempts' | 'seed' | 'packs' | 'system'>,
    Pick<RunOptions, 'out' | 'hosts' | 'only' | 'corrected' | 'concurrency' | 'accelerator'> {
  model?: string[];
  scenario?: string[];
  scaffold?: Ladder['scaffolds'];
  seedEnv?: string;
  judge?: string;
  maxCost?: RunOptions['maxCostUsd'];
  queue?: string;
  rebootCheck?: boolean;
  findLevel?: boolean;
  dryRun?: boolean;
}

export function addRun(program: Command): void {
  program
    .command('run')
    .description('run a ladder and print the leaderboard; with no model, run the scripted controls')
    .argument('[ladder]', 'a YAML file, which the flags override')
    .option('--model <name>', 'such as anthropic/claude-haiku-4-5 or script/idle (repeatable)', repeatable)
    .option('--scenario <name>', 'a scenario, a tier, a fault or shift-N (repeatable; default: core)', repeatable)
    .option('--find-level', 'play shifts of rising level, until a model fails more than half at one')
    .option('--scaffold <name>', 'text, tools or an agent (repeatable; default: text and tools)', repeatable)
    .option(
      '--guidance <pages>',
      'builtin, none, or a folder of runbook pages (repeatable; default: builtin)',
      repeatable,
    )
    .option('--access <rights>', 'root, read-only, or a file of sudoers rules (repeatable; default: root)', repeatable)
    .option(
      '--instructions <file>',
      'none, or text to add to the system prompt (repeatable; default: none)',
      repeatable,
    )
    .option('--attempts <count>', 'attempts at each scenario (default: 1)', wholeNumber)
    .option('--seed <text>', "picks the scenarios' variants (default: boxscore)")
    .option('--seed-env <variable>', 'take a private seed from there; receipts hold only its hash')
    .option('--hosts <file>', 'run on the hosts that this file lists (default: the lab)')
    .option('--queue <url>', 'have `boxscore worker`s play the episodes, through this Redis or Valkey')
    .addOption(packOption())
    .option('--reboot-check', 'reboot after scoring, and report which fixes survived')
    .option('--judge <model>', 'a model, not under test, that extracts reported actions from summaries')
    .option('--max-cost <usd>', 'the most that the run may spend; it is kept on resuming, and none lifts it', usdOrNone)
    .option(
      '--price <[model=]in/out>',
      'USD per million tokens, such as 3/15 or phi-4=0/0 (repeatable)',
      forModel(price),
    )
    .option(
      '--max-output-tokens <[model=]count>',
      'the longest reply, thinking included (repeatable)',
      forModel(wholeNumber),
    )
    .option('--concurrency <count>', 'episodes at once (default: by memory)', wholeNumber)
    .option('--out <folder>', 'where receipts go; the same folder again resumes (default: under receipts/)')
    .option('--only <model>', 'play only this model of the plan now (repeatable)', repeatable)
    .option('--corrected <scenario>', 'play a fixed scenario again, after triage excluded it (repeatable)', repeatable)
    .addOption(systemOption())
    .addOption(acceleratorOption())
    .option('--fail-under <rate>', "exit 1 if a model's pass rate in any scaffold is below this (0 to 1)", rate)
    .option('--fail-on <what>', 'harm, or gap in a runbook page: exit 1 if any episode has one (repeatable)', failOn)
    .option('--dry-run', 'check the ladder and show the plan, its hash and its cost bounds; start and write nothing')
    .action(async (path: string | undefined, flags: RunFlags): Promise<void> => {
      const { loadLadder } = await import('../ladder/plan/ladder-file.js');
      const { withModelFlags } = await import('../ladder/plan/model-flags.js');
      const loaded = await loadLadder(path, {
        models: flags.model,
        scenarios: flags.scenario,
        scaffolds: flags.scaffold,
        guidance: flags.guidance,
        access: flags.access,
        instructions: flags.instructions,
        attempts: flags.attempts,
        seed: flags.seed,
        seed_env: flags.seedEnv,
        judge: flags.judge,
        packs: flags.packs,
        system: flags.system,
        reboot_check: flags.rebootCheck,
        find_level: flags.findLevel,
      });
      const ladder = withModelFlags(loaded, flags);
      await (flags.dryRun ? showPlan(ladder, flags) : run(ladder, flags));
    });
}

async function showPlan(ladder: Ladder, { hosts, out, only, corrected, maxCost }: RunFlags): Promise<void> {
  const { resolveCap } = await import('../ladder/plan/cost-cap.js');
  const { variablesSent } = await import('../ladder/plan/variables.js');
  const { previewLadder } = await import('../ladder/plan/preview.js');
  const { previewRun } = await import('../receipts/folder/preview-run.js');
  const { freezeReport, planReport, variablesReport } = await import('../report/commands/plan-report.js');
  const { boundsReport } = await import('../report/commands/bounds-report.js');
  const { readInventory } = await import('../hosts/inventory.js');
  if (hosts !== undefined) await readInventory(hosts);
  const frozen = await previewLadder(ladder, only, maxCost);
  const { plan, providers, quotes, warnings } = frozen;
  const { amendments, ...receipts } = await previewRun(out, frozen, corrected);
  const { cap, amendments: capChange } = resolveCap(receipts.run, quotes, ladder.max_cost_usd, maxCost);
  for (const warning of warnings) log(warning);
  print([
    ...planReport(plan),
    ...freezeReport(receipts.run, [...amendments, ...capChange], providers.limits),
    ...variablesReport(variablesSent(frozen)),
    ...boundsReport(quotes, cap.usd, receipts),
  ]);
}

async function run(ladder: Ladder, flags: RunFlags): Promise<void> {
  const { out, hosts, queue, only, corrected, concurrency, accelerator, maxCost: maxCostUsd } = flags;
  const { signal, force } = stopSignals();
  const { runLadder } = await import('../ladder/run-ladder.js');
  const { unmetDemands } = await import('../results/demands.js');
  const { runEnding } = await import('../report/commands/run-ending.js');
  const { unknownBillsAdvice } = await import('../report/commands/reconcile-report.js');
  const { showProgress } = await import('./progress.js');

  const progress = showProgress(process.stderr);
  signal.addEventListener('abort', () =>
    progress.onEvent({
      kind: 'note',
      text: 'Stopping. Episodes whose model has finished are graded first; Ctrl-C again stops at once.',
    }),
  );
  const options = { out, hosts, queue, only, corrected, maxCostUsd, concurrency, accelerator, signal, force };
  const summary = await runLadder(ladder, { ...options, onEvent: progress.onEvent }).finally(progress.stop);
  log('');
  print(runEnding(summary, summary.folder));
  for (const line of unknownBillsAdvice(summary.spending, summary.folder)) log(line);
  const others = only ? ' and another --only, or none' : '';
  if (!summary.complete)
    log(`The run is incomplete. To resume it, repeat the command with --out ${summary.folder}${others}`);
  const unmet = unmetDemands(summary.results.episodes, flags);
  for (const line of unmet) log(line);
  if (unmet.length > 0) process.exitCode = EXIT.unmet;
  else process.exitCode = summary.complete ? EXIT.done : EXIT.incomplete;
}
