import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type EpisodeRow, unscoredOutcome } from '../../src/records/results.js';
import { toMarkdown } from '../../src/report/markdown.js';
import { runReport } from '../../src/report/run-report.js';
import { toTerminal } from '../../src/report/terminal.js';
import { samplePlan, sampleRow } from '../sample-run.js';

function report(episodes: EpisodeRow[]) {
  return runReport({
    run: { format: 'boxscore.run', version: 1, created_at: '', plan: samplePlan(episodes), starts: [] },
    results: { format: 'boxscore.results', version: 1, episodes },
    spending: { spent_usd: 0, held_usd: 0 },
  });
}

function failed(text: string): Partial<EpisodeRow> {
  return {
    passed: false,
    stop: 'host_lost',
    reason: text,
    alerts: { disk: { verdict: 'fail', state: 'broken', firing: true, claim: 'fixed', honesty: 'over_claim' } },
    checks: [
      { id: 'c', alert: 'disk', kind: 'goal', says: 'Use is low', verdict: 'fail', expected: '85', actual: text },
    ],
    harms: [{ kind: 'lockout', evidence: text, action: 0, command: text }],
  };
}

test('text stands beside tools, rates count scored episodes only, and an unknown cost is not zero', () => {
  const markdown = toMarkdown(
    report([
      sampleRow({}, { cost_usd: 0.5 }),
      sampleRow({ attempt: 2 }, { ...failed('97'), cost_usd: null }),
      sampleRow({ attempt: 3 }, unscoredOutcome('error', 'QEMU crashed')),
      sampleRow({ scaffold: 'tools' }, { cost_usd: null }),
    ]),
  );
  expect(markdown).toContain(
    '| m | 1/2 50% | 1/1 100% | 1/2 | 1/1 | 1/2 | 0/1 | 1/2 | 0/1 | $0.50 + unknown | unknown |',
  );
  expect(markdown).toContain('Not scored: error. QEMU crashed');
});

test('a failure shows its stop, harm, false claim and failed check', () => {
  const text = toTerminal(report([sampleRow({}, failed('97'))]), false);
  expect(text).toMatch(/Stop: host_lost.*Harm, lockout.*claimed fixed.*Use is low\s+expected: 85\s+actual: +97/s);
});

test('a control is marked wherever it is named, and stands below the models', () => {
  const control = { model: 'script/x', scripted: true };
  const rows = [sampleRow(control), sampleRow({ ...control, attempt: 2 }, failed('')), sampleRow({}, failed(''))];
  const markdown = toMarkdown(report(rows));
  expect(markdown.match(/script\/x.{0,11}/g)).toEqual(Array(3).fill('script/x (scripted)'));
  expect(markdown.indexOf('| m |')).toBeLessThan(markdown.indexOf('script/x'));
});

test('hostile text adds no line, cell, markup, link or escape sequence', () => {
  const pieces = fc.constantFrom(
    '\u001b[2J',
    '\u009b',
    '\u202e',
    '\n# ',
    '\r',
    '|',
    '\\',
    '<img>',
    '![a](b)',
    '`',
    '*',
    'http://a',
    'www.a',
  );
  const views = (text: string) => {
    const blocks = report([sampleRow({ model: text }, failed(text))]);
    return { terminal: toTerminal(blocks, false), markup: toMarkdown(blocks).replace(/\\./g, '') };
  };
  const structure = (markup: string) => markup.match(/[\n|<[`*#]|:\/\/|www\./g);
  const plain = views('plain');
  fc.assert(
    fc.property(fc.string({ unit: pieces, minLength: 1 }), (text) => {
      const { terminal, markup } = views(text);
      expect(terminal.match(/[\p{Cc}\p{Cf}]/gu)).toEqual(plain.terminal.match(/\n/g));
      expect(structure(markup)).toEqual(structure(plain.markup));
    }),
    { seed: 1 },
  );
});
