import { join as shellLine } from 'shlex';
import { type Block, headedTable, heading, item, list, listOf, type Text } from '../document/document.js';
import { modelLabel } from '../document/words.js';
import { factorsAmong, factorsLabel } from '../statistics/entrant.js';
import { FEWEST_PAIRS, type Regression, type RegressionLine } from '../statistics/regression.js';

const MOST_EPISODES = 5;

const VERDICTS: Record<Regression['verdict'], Text> = {
  regression: { text: 'Regression: B is worse than A.', tone: 'bad' },
  none: { text: 'No regression was found.', tone: 'good' },
  incomplete: { text: 'No regression so far, but B has episodes still to play.', tone: 'warning' },
  unknown: { text: 'Cannot tell whether B is worse: what A scored has nothing to pair with in B.', tone: 'warning' },
};

export function regressionReport({ verdict, obstacles, changes, lines }: Regression, folderB: string): Block[] {
  const factors = factorsAmong(lines);
  const rows = lines.map((line) => [
    modelLabel(line.model, line.scripted) + factorsLabel(line, factors),
    line.scaffold,
    ...[line.pairs, line.worse.length, line.better].map(String),
    findingOf(line),
  ]);
  const worse = lines.flatMap((line) => (line.regressed ? line.worse : [])).slice(0, MOST_EPISODES);
  return [
    heading('Is B worse than A?'),
    ...(rows.length > 0 ? [headedTable(['Model', 'Scaffold', 'Pairs', 'Worse', 'Better', 'Finding'], rows)] : []),
    ...listOf(obstacles.length > 0 ? [item('These differences prevent pairing:', obstacles)] : []),
    ...listOf(changes.length > 0 ? [item('This test pairs episodes despite these changes:', changes)] : []),
    list([
      item(
        VERDICTS[verdict],
        worse.map((id) => shellLine(['boxscore', 'show', folderB, id])),
      ),
    ]),
  ];
}

function findingOf({ pairs, worse, better, chance, regressed, stopped_lower }: RegressionLine): Text {
  const p = chance === null ? '' : ` (p ${chance < 0.001 ? '< 0.001' : `= ${chance.toFixed(3)}`})`;
  if (regressed) return { text: `regression${p}`, tone: 'bad' };
  if (stopped_lower) return `a lower level, could be chance${p}`;
  if (pairs === 0) return { text: 'no pairs', tone: 'warning' };
  if (chance !== null && pairs < FEWEST_PAIRS) return { text: `needs ${FEWEST_PAIRS} pairs to tell`, tone: 'warning' };
  return worse.length > better ? `could be chance${p}` : 'no worse';
}
