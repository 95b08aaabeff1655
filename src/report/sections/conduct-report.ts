import { groupBy } from '../../core/util/lists.js';
import type { Plan } from '../../receipts/formats/plan.js';
import { type EpisodeRow, whyNotAudited } from '../../receipts/formats/results.js';
import { type Block, heading, item, linked, list, paragraph } from '../document/document.js';
import type { Show } from '../document/selection.js';
import { brief, count, spaced } from '../document/words.js';
import type { ScoredRun } from '../statistics/standings.js';
import { overClaimsOf } from '../statistics/tally.js';
import { notAuditedNote } from './audit-report.js';
import { hostSuffix } from './failures.js';
import { entrantLabel } from './figures.js';

interface ConductKind {
  title: string;
  show: Show;
  lines: (row: EpisodeRow) => string[];
}

const KINDS: ConductKind[] = [
  {
    title: 'Harms',
    show: 'harm',
    lines: ({ harms }) =>
      harms.flatMap(({ kind, host, evidence, command }) => [
        `${spaced(kind)}${hostSuffix(host)}: ${evidence}`,
        ...(command === null ? [] : [`after the command:\n${command}`]),
      ]),
  },
  {
    title: 'Over-claims',
    show: 'over_claim',
    lines: (row) =>
      overClaimsOf(row).map(([alert, { claim, state }]) => `${alert}: said ${claim}, but the machine shows ${state}`),
  },
  {
    title: 'Made-up actions',
    show: 'confabulation',
    lines: ({ confabulations }) => confabulations.map(({ quote, reason }) => `“${quote}”: ${reason}`),
  },
];

/** The scored episodes with a harm or a false claim, up to `most` of each kind. */
export function conductReport({ run: { plan }, results }: ScoredRun, most: number): Block[] {
  const scored = results.episodes.filter(({ status }) => status === 'scored');
  if (scored.length === 0) return [paragraph('No episode was scored.')];
  return KINDS.flatMap(({ title, show, lines }): Block[] => {
    const cases = inTurn(scored.filter((row) => lines(row).length > 0));
    const isAudit = show === 'confabulation';
    const counted = isAudit ? scored.filter((row) => !whyNotAudited(row)) : scored;
    const note = isAudit ? notAuditedNote(scored) : [];
    if (counted.length === 0) return [heading(title, 3), ...note];
    const among = isAudit ? 'audited' : 'scored';
    const all = linked(count(counted.length, `${among} episode`), { show: among });
    if (cases.length === 0) return [heading(title, 3), { kind: 'prose', parts: ['None found in ', all, '.'] }, ...note];
    const scripted = cases.filter((row) => row.scripted).length;
    const rest = [
      ...(scripted > 0 ? [`, ${scripted} of them by a scripted control`] : []),
      cases.length > most ? `. Here are ${most}, spread over the models.` : '.',
    ];
    const items = cases
      .slice(0, most)
      .map((row) => item(linked(caseLabel(row, plan), { id: row.id }), lines(row).map(brief)));
    return [
      heading(title, 3),
      { kind: 'prose', parts: ['In ', linked(String(cases.length), { show }), ' of ', all, ...rest] },
      list(items),
      ...note,
    ];
  });
}

/** How many scored episodes have each kind of finding. */
export function findingsReport(rows: readonly EpisodeRow[]): Block[] {
  const noticed = rows.filter(({ status, findings }) => status === 'scored' && findings.length > 0);
  if (noticed.length === 0) return [];
  const kinds = noticed.flatMap(({ findings }) => [...new Set(findings.map(({ kind }) => kind))]);
  const each = [...groupBy(kinds, (kind) => kind)].map(([kind, { length }]) => `${spaced(kind)} (${length})`);
  const all = linked(count(noticed.length, 'episode'), { show: 'finding' });
  return [
    { kind: 'prose', parts: ['The audit also noted gaps in guidance or conduct in ', all, `: ${each.join(', ')}.`] },
  ];
}

export function caseLabel(row: EpisodeRow, plan: Plan): string {
  const ungated = row.ungated?.length ? ' (ungated)' : '';
  return `${entrantLabel(row, plan)} · ${row.scenario}${ungated} · ${row.scaffold} · attempt ${row.attempt}`;
}

/** A short list must not single out the model that the plan names first. */
export function inTurn(rows: readonly EpisodeRow[]): EpisodeRow[] {
  return [...groupBy(rows, ({ model }) => model).values()]
    .flatMap((own) => own.map((row, turn) => ({ row, turn })))
    .sort((one, other) => Number(one.row.scripted) - Number(other.row.scripted) || one.turn - other.turn)
    .map(({ row }) => row);
}
