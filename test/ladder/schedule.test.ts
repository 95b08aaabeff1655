import { expect, test } from 'vitest';
import { Schedule } from '../../src/ladder/schedule.js';
import { sampleKey } from '../sample-run.js';

const aText = sampleKey({ scenario: 'a' });
const aTools = sampleKey({ scenario: 'a', scaffold: 'tools' });
const bText = sampleKey({ scenario: 'b' });

test('a second worker takes another variant, and shares one only when nothing else is left', () => {
  const schedule = new Schedule([aText, aTools, bText]);
  expect([schedule.take(), schedule.take(), schedule.take(), schedule.take()]).toEqual([
    aText,
    bText,
    aTools,
    undefined,
  ]);
});

test('once a variant is armed, its other scaffold is next', () => {
  const schedule = new Schedule([aText, aTools, bText]);
  schedule.take();
  schedule.done(aText);
  expect(schedule.take()).toBe(aTools);
});
