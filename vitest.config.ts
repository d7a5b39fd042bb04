import { availableParallelism } from 'node:os';

import { defineConfig } from 'vitest/config';

import { chosenPart, LONG_SYSTEM_TESTS } from './e2e/parts.ts';

const part = chosenPart();

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    setupFiles: ['e2e/support/seed-properties.ts'],
    // The default leaves a core free, and the lab tests spend much of their time waiting.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    // Loading and warming the product anew for each file would take longer than most files run.
    isolate: false,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{lib,components,scripts}/**/*.test.ts'],
          testTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'system',
          include: part === 'long' ? LONG_SYSTEM_TESTS : ['e2e/**/*.test.ts'],
          exclude: part === 'quick' ? LONG_SYSTEM_TESTS : [],
          setupFiles: ['e2e/support/cheap-hashes.ts'],
          testTimeout: 240_000,
          hookTimeout: 240_000,
          expect: { poll: { timeout: 20_000, interval: 25 } },
        },
      },
    ],
  },
});
