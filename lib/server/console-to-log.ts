import { stripVTControlCharacters } from 'node:util';

import { requestRuntime } from '@/lib/runtime';

import { withoutSecrets } from './log';

let isInstalled = false;

/** Next prints a page's failure to the console. This makes it a line of the log, under the request's id. */
export function sendConsoleToLog(): void {
  if (isInstalled) return;
  isInstalled = true;
  for (const level of ['error', 'warn'] as const) {
    const print = console[level];
    console[level] = (...parts: unknown[]): void => {
      const log = requestRuntime()?.log;
      if (!log) return print(...parts);
      const err = parts.find((part) => part instanceof Error);
      const words = parts.filter((part) => typeof part === 'string').join(' ');
      const message = err ? 'A page failed' : withoutSecrets(stripVTControlCharacters(words));
      log[level]({ err }, message);
    };
  }
}
