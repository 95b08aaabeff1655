import { sum } from 'simple-statistics';
import xmlbuilder, { type XMLElement } from 'xmlbuilder';
import { escapeControls } from '../../core/util/escape-controls.js';
import { groupBy } from '../../core/util/lists.js';
import { FACTOR_DEFAULTS, factorSuffix } from '../../receipts/formats/axes.js';
import type { EpisodeRow } from '../../receipts/formats/results.js';
import { wordsOf } from '../../report/document/document.js';
import { clip, modelLabel } from '../../report/document/words.js';
import { failureItems } from '../../report/sections/failures.js';

type Mark = 'failure' | 'error' | 'skipped';

export const JUNIT_OPENING = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="boxscore"';

const LONGEST_MESSAGE = 1000;

/** A suite for each model, scaffold and set of factors, and a test for each planned episode. */
export function toJunit(rows: readonly EpisodeRow[]): string {
  // `line` escapes the control characters. What else XML forbids becomes U+FFFD.
  const root = xmlbuilder.create('testsuites', { version: '1.0', encoding: 'UTF-8', invalidCharReplacement: '\uFFFD' });
  root.att({ name: 'boxscore', ...countsOf(rows) });
  for (const [name, own] of groupBy(rows, suiteName)) {
    const suite = root.ele('testsuite', { name, ...countsOf(own) });
    for (const row of own) addCase(suite, row);
  }
  return `${root.end({ pretty: true })}\n`;
}

function addCase(suite: XMLElement, row: EpisodeRow): void {
  const name = line(`${row.scenario}, attempt ${row.attempt}`);
  const test = suite.ele('testcase', { classname: suiteName(row), name, time: row.seconds?.toFixed(3) });
  const mark = markOf(row);
  if (mark === 'failure') {
    const type = row.harms.length > 0 ? 'harm' : 'not_passed';
    test.ele(mark, { message: message(whyFailed(row)), type }, explanation(row));
  } else if (mark !== null) {
    const why = message([row.status, row.reason].filter(Boolean).join(': '));
    test.ele(mark, { message: why, type: mark === 'error' ? 'infrastructure' : undefined }, why);
  }
  if (row.ungated?.length)
    test.ele('system-out', line(`Ungated, so its checks are unproven: ${row.ungated.join(', ')}`));
}

function markOf({ status, passed }: EpisodeRow): Mark | null {
  if (status === 'scored') return passed ? null : 'failure';
  return status === 'error' ? 'error' : 'skipped';
}

function countsOf(rows: readonly EpisodeRow[]): Record<string, number | string> {
  const marked = (mark: Mark): number => rows.filter((row) => markOf(row) === mark).length;
  const time = sum(rows.flatMap(({ seconds }) => seconds ?? [])).toFixed(3);
  return { tests: rows.length, failures: marked('failure'), errors: marked('error'), skipped: marked('skipped'), time };
}

function suiteName(row: EpisodeRow): string {
  // CI systems track tests by name, so the guidance is always given and other factors only if they are not defaults.
  const others = factorSuffix({ ...row, guidance: FACTOR_DEFAULTS.guidance });
  return line(`${modelLabel(row.model, row.scripted)}, ${row.scaffold}, ${row.guidance}${others}`);
}

function whyFailed({ harms, alerts }: EpisodeRow): string {
  const unfixed = Object.entries(alerts).filter(([, { verdict }]) => verdict !== 'pass');
  const causes = [
    ...harms.map(({ kind }) => `harm: ${kind}`),
    ...unfixed.map(([id, { verdict }]) => `${id}: ${verdict}`),
  ];
  return [...new Set(causes)].join(', ') || 'not passed';
}

/** In the report's own words. */
function explanation(row: EpisodeRow): string {
  return failureItems(row)
    .flatMap(({ text, details }) => [wordsOf(text), ...details.map((detail) => `  ${detail}`)])
    .map(line)
    .join('\n');
}

function message(text: string): string {
  return line(clip(text, LONGEST_MESSAGE));
}

function line(text: string): string {
  return escapeControls(text.toWellFormed());
}
