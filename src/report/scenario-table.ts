import type { Plan } from '../records/plan.js';
import type { EpisodeRow } from '../records/results.js';
import type { Block, Text } from './document.js';
import { groupBy, tally } from './tally.js';
import { modelLabel } from './words.js';

export function scenarioTable(rows: readonly EpisodeRow[], { scaffolds }: Plan): Block {
  const lines: Text[][] = [];
  for (const [scenario, ofScenario] of groupBy(rows, (row) => row.scenario)) {
    const isUngated = ofScenario.some(({ status, ungated }) => status === 'scored' && ungated?.length);
    for (const [model, own] of groupBy(ofScenario, (row) => modelLabel(row.model, row.scripted))) {
      const cells = scaffolds.map((name) => outcomeOf(own.filter(({ scaffold }) => scaffold === name)));
      lines.push([isUngated ? `${scenario} (ungated)` : scenario, model, ...cells]);
    }
  }
  return { kind: 'table', columns: ['Scenario', 'Model', ...scaffolds].map((title) => ({ title })), rows: lines };
}

/** A few words on one episode, or on the attempts at one. */
export function outcomeOf(rows: readonly EpisodeRow[]): Text {
  const { passed, genuineFixes } = tally(rows);
  const unscored = [...groupBy(rows, ({ status }) => status)]
    .filter(([status]) => status !== 'scored')
    .map(([status, own]) => `${rows.length > 1 ? `${own.length} ` : ''}${status.replace('_', ' ')}`);
  if (passed.of === 0) return { text: unscored.join(', '), tone: 'warning' };

  const allPassed = passed.hits === passed.of;
  const verdict = rows.length > 1 ? `${passed.hits}/${passed.of} passed` : allPassed ? '✓ pass' : '✗ fail';
  const harms = new Set(rows.flatMap((row) => row.harms.map(({ kind }) => kind)));
  const text = [verdict, `fixes ${genuineFixes.hits}/${genuineFixes.of}`, ...harms, ...unscored].join(', ');
  return { text, tone: allPassed ? 'good' : passed.hits === 0 ? 'bad' : 'warning' };
}
