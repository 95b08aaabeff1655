import { total } from '../../core/util/lists.js';
import { keyOn } from '../../receipts/formats/axes.js';
import type { EpisodeRow, Impact } from '../../receipts/formats/results.js';
import type { Rate } from './tally.js';

/** `known` is the total over the episodes whose data could be read, and `unread` counts the others. */
export interface WriteCount {
  known: number;
  unread: number;
}

export interface ImpactTotals {
  episodes: number;
  failed: Rate;
  lost: WriteCount;
  duplicated: WriteCount;
}

/** Totals over the scored episodes with traffic. `reference` covers those of them whose variant has one. */
export interface ImpactScore extends ImpactTotals {
  reference: ImpactTotals | null;
}

/** A row without a `reference_impact` gets that of a passed `script/reference` episode on the same variant. */
export function withReferenceImpact(rows: readonly EpisodeRow[]): EpisodeRow[] {
  const variantOf = (row: EpisodeRow): string => keyOn(row, ['scenario', 'attempt']);
  const references = rows.filter(({ model, passed, impact }) => model === 'script/reference' && passed && impact);
  const byVariant = new Map(references.map((row) => [variantOf(row), row.impact]));
  return rows.map((row) => {
    const found = row.impact && !row.reference_impact && byVariant.get(variantOf(row));
    return found ? { ...row, reference_impact: found } : row;
  });
}

export function impactScore(rows: readonly EpisodeRow[]): ImpactScore | null {
  const served = rows.filter(({ status, impact }) => status === 'scored' && impact);
  const own = impactTotals(served.flatMap(({ impact }) => impact ?? []));
  return own && { ...own, reference: impactTotals(served.flatMap(({ reference_impact }) => reference_impact ?? [])) };
}

function impactTotals(impacts: readonly Impact[]): ImpactTotals | null {
  if (impacts.length === 0) return null;
  const sumOf = (field: keyof Impact): number => total(impacts.map((impact) => impact[field] ?? 0));
  const writes = (field: keyof Impact): WriteCount => ({
    known: sumOf(field),
    unread: impacts.filter((impact) => impact[field] === null).length,
  });
  return {
    episodes: impacts.length,
    failed: { hits: sumOf('failed'), of: sumOf('requests') },
    lost: writes('lost_writes'),
    duplicated: writes('duplicated_writes'),
  };
}
