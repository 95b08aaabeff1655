import fc from 'fast-check';
import { expect, it } from 'vitest';
import { HeadAndTail } from '../../../src/hosts/ssh/head-and-tail.js';

it('keeps whole characters from both ends and counts every byte between them', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '€', '😀'), maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(text, fc.nat(80), fc.integer({ min: 1, max: 20 }), (input, limit, step) => {
      const bytes = Buffer.from(input);
      const kept = new HeadAndTail(limit);
      for (let at = 0; at < bytes.length; at += step) kept.push(bytes.subarray(at, at + step));
      if (bytes.length <= limit) {
        expect(String(kept)).toBe(input);
        return;
      }
      const [head = '', leftOut, tail = ''] = String(kept).split(/\n\[\.\.\. (\d+) bytes left out \.\.\.\]\n/);
      const size = Buffer.byteLength(head + tail);
      expect(input.startsWith(head) && input.endsWith(tail)).toBe(true);
      expect(size + Number(leftOut)).toBe(bytes.length);
      expect(size).toBeLessThanOrEqual(limit);
      expect(size).toBeGreaterThanOrEqual(limit - 6);
    }),
    { seed: 1, numRuns: 500 },
  );
});
