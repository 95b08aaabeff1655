import type { Command } from 'commander';
import type { LintOptions } from '../kit/lint-pages.js';
import { heading, item, list, paragraph } from '../report/document/document.js';
import { EXIT } from './exit.js';
import { packOption } from './flags.js';
import { print, printJson } from './output.js';

const NO_ALERT = 'which names no known alert (give --alert, "alert: ID" in its front matter, or --pack for your own)';

export function addLint(program: Command): void {
  program
    .command('lint')
    .description('say what script/runbook would run and skip in runbook pages, with no VM')
    .argument('<pages...>', 'Markdown files, or folders of them')
    .option('--alert <id>', "whose labels fill the placeholders (default: by the file's name or front matter)")
    .option('--scenario <name>', 'whose hosts the page runs on (default: the first that has the alert)')
    .option('--seed <text>', "picks the labels' values (default: boxscore)")
    .option('--json', 'print JSON')
    .addOption(packOption())
    .action(lint);
}

async function lint(paths: string[], { json, ...options }: LintOptions & { json?: boolean }): Promise<void> {
  const { lintPages } = await import('../kit/lint-pages.js');
  const { listingLines } = await import('../players/runbook/listing.js');
  const pages = await lintPages(paths, options);
  const count = pages.flatMap(({ problems }) => problems).length;
  process.exitCode = count > 0 ? EXIT.unmet : EXIT.done;
  if (json) return printJson({ pages });
  print([
    ...pages.flatMap((page) => [
      heading(`${page.path}, ${page.alert ? `for ${page.alert}` : NO_ALERT}`, 3),
      list(listingLines(page).map((text) => item(text))),
    ]),
    paragraph(`${count || 'No'} problem${count === 1 ? '' : 's'}.`),
  ]);
}
