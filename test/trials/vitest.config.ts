import { defineConfig } from 'vitest/config';

const HOUR = 3_600_000;

export default defineConfig({
  test: {
    include: ['test/trials/*.trial.ts'],
    testTimeout: 3 * HOUR,
    hookTimeout: HOUR,
    maxWorkers: 2,
    reporters: 'verbose',
  },
});
