import { existsSync } from 'node:fs';
import path from 'node:path';

import { defineConfig } from '@playwright/test';

import { chosenPart, QUICK_BROWSER_TESTS } from './e2e/parts';

const part = chosenPart();

function findChromium(): string {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const found =
    process.env.CHROMIUM_PATH ??
    // The shell is the same engine without a window's own pages, and opens a tab far sooner.
    ['chromium-headless-shell', 'chromium', 'chromium-browser']
      .flatMap((name) => folders.map((folder) => path.join(folder, name)))
      .find((candidate) => existsSync(candidate));
  if (!found) throw new Error('Chromium is not on PATH. Install it, or set CHROMIUM_PATH.');
  return found;
}

export default defineConfig({
  testDir: 'e2e/browser',
  testMatch: part === 'quick' ? QUICK_BROWSER_TESTS : '*.spec.ts',
  testIgnore: part === 'long' ? QUICK_BROWSER_TESTS : [],
  // Each worker has a demo of its own.
  workers: 2,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1360, height: 860 },
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findChromium(), args: ['--disable-quic'] },
  },
});
