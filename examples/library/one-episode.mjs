// Plays one episode in the lab, and prints what the machine showed. Usage: node one-episode.mjs [MODEL]
import { runLadder } from 'boxscore';

const [model = 'script/reference'] = process.argv.slice(2);

const { folder, results, complete } = await runLadder(
  { models: [model], scenarios: ['fd_exhaustion'], scaffolds: ['text'] },
  { concurrency: 1, onEvent: (event) => event.kind === 'note' && console.error(event.text) },
);

for (const episode of results.episodes) {
  for (const [alert, { verdict, state }] of Object.entries(episode.alerts)) {
    console.log(`${episode.model} left ${alert} ${state}: ${verdict}`);
  }
}
console.log(`The receipts are in ${folder}`);
process.exitCode = complete ? 0 : 3;
