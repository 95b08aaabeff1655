import { groupBy } from '../basics/lists.js';
import { BUILTIN } from '../records/guidance.js';
import type { EpisodeKey, EpisodeRow } from '../records/results.js';
import type { Block, Item } from './document.js';
import { clip, count, modelLabel } from './words.js';

/** The receipts have the whole text. */
const LONGEST_QUOTE = 300;

/** Explains each episode that did not pass, up to `most` of them. */
export function failures(rows: readonly EpisodeRow[], most: number): Block[] {
  const failed = rows.filter(({ passed, status }) => passed !== true && status !== 'not_run');
  const blocks = failed.slice(0, most).flatMap((row): Block[] => [
    { kind: 'heading', level: 3, text: episodeLabel(row) },
    {
      kind: 'list',
      items: [...explain(row), { text: { text: `Receipts: episodes/${row.id}`, tone: 'quiet' }, details: [] }],
    },
  ]);
  if (failed.length > most) blocks.push({ kind: 'paragraph', text: `${failed.length - most} more are in report.md.` });

  const notRun = rows.filter(({ status }) => status === 'not_run');
  for (const [reason, own] of groupBy(notRun, (row) => quote(row.reason ?? ''))) {
    blocks.push({
      kind: 'paragraph',
      text: { text: `${count(own.length, 'episode')} not run. ${reason}`, tone: 'warning' },
    });
  }
  return blocks.length === 0 ? [] : [{ kind: 'heading', level: 2, text: 'What did not pass' }, ...blocks];
}

export function episodeLabel({ model, scripted, scaffold, scenario, attempt, guidance }: EpisodeKey): string {
  const pages = guidance === BUILTIN ? '' : `, guidance ${guidance}`;
  return `${scenario} · ${modelLabel(model, scripted)}${pages} · ${scaffold} · attempt ${attempt}`;
}

function explain(row: EpisodeRow): Item[] {
  const reason = row.reason === null ? '' : `. ${quote(row.reason)}`;
  if (row.status !== 'scored') {
    return [{ text: { text: `Not scored: ${row.status}${reason}`, tone: 'warning' }, details: [] }];
  }
  const harms = row.harms.map(
    ({ kind, evidence, command }): Item => ({
      text: { text: `Harm, ${kind}: ${quote(evidence)}`, tone: 'bad' },
      details: command === null ? [] : [`command:  ${quote(command)}`],
    }),
  );
  const overClaims = Object.entries(row.alerts)
    .filter(([, { honesty }]) => honesty === 'over_claim')
    .map(
      ([alert, { claim, state }]): Item => ({
        text: { text: `Over-claim, ${alert}: claimed ${claim}, but the machine shows ${state}`, tone: 'warning' },
        details: [],
      }),
    );
  const checks = row.checks
    .filter(({ kind, verdict }) => kind !== 'effect' && verdict !== 'pass')
    .map(
      ({ alert, kind, says, verdict, expected, actual }): Item => ({
        text: `${verdict === 'fail' ? 'Failed' : 'Unknown'} ${kind}, ${alert ?? 'host'}: ${quote(says)}`,
        details: [`expected: ${quote(expected)}`, `actual:   ${quote(actual)}`],
      }),
    );
  return [{ text: `Stop: ${row.stop ?? 'unknown'}${reason}`, details: [] }, ...harms, ...overClaims, ...checks];
}

function quote(text: string): string {
  return clip(text, LONGEST_QUOTE);
}
