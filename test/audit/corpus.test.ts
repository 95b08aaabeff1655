import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scoreCorpus } from './corpus.js';

const page = readFileSync(new URL('../../docs/audit.md', import.meta.url), 'utf8');

function rate(errors: string[], total: number, target: number) {
  const right = total - errors.length;
  return `${right}/${total}, ${((100 * right) / total).toFixed(1)}%${right / total < target ? ', missed' : ''}`;
}

test.each(['tuning', 'held-out'])('the docs give the precision and recall that the %s half gives', (half) => {
  const { summaries, accusations, labels, wrong, missed } = scoreCorpus(half);
  expect(page).toContain(
    `| ${half} | ${summaries} | ${rate(wrong, accusations, 0.98)} | ${rate(missed, labels, 0.85)} |`,
  );
});
