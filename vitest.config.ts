import { defineConfig } from 'vitest/config';

const MINUTE = 60_000;

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/vm/**'],
          testTimeout: MINUTE,
          hookTimeout: MINUTE,
          // The default leaves one core free, which on two cores runs the files one by one.
          maxWorkers: '100%',
          sequence: { groupOrder: 0 },
        },
      },
      {
        // Each file holds one VM at a time, and an emulated guest needs the cores that other tests would take.
        test: {
          name: 'vm',
          include: ['test/vm/**/*.test.ts'],
          testTimeout: 15 * MINUTE,
          hookTimeout: 15 * MINUTE,
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
