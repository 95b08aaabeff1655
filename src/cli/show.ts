import type { Command } from 'commander';
import { wholeNumber } from './flags.js';
import { print } from './output.js';

interface ShowFlags {
  full?: boolean;
  try?: number;
}

export function addShow(program: Command): void {
  program
    .command('show')
    .description("print an episode's turns, commands, checks and harms; with no episode, list them")
    .argument('<run>', 'a run folder')
    .argument('[episode]', 'its id, or a prefix that only it has')
    .option('--full', 'also print the system prompt, reasoning, runbook pages and all of each output')
    .option('--try <number>', 'an earlier try at the episode', wholeNumber)
    .action(show);
}

async function show(folder: string, typed: string | undefined, flags: ShowFlags): Promise<void> {
  const { episodeList, episodeReport } = await import('../report/commands/episode-report.js');
  if (typed === undefined) {
    const { readCurrentReceipts } = await import('../receipts/folder/live-run.js');
    return print(episodeList((await readCurrentReceipts(folder)).results.episodes));
  }
  const { readRun } = await import('../receipts/folder/stored-run.js');
  const { findEpisode } = await import('../receipts/folder/find-episode.js');
  const { readStoredEpisode } = await import('../receipts/folder/stored-episode.js');
  const { allEpisodes } = await import('../receipts/formats/plan-history.js');
  const run = await readRun(folder);
  const key = findEpisode(allEpisodes(run), typed);
  print(episodeReport(await readStoredEpisode(folder, run, key, flags.try), run.plan, flags.full ?? false));
}
