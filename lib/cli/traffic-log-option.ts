import { resolve } from 'node:path';

import { InvalidArgumentError } from 'commander';

import type { TrafficDestination } from '@/lib/model/settings';

const SYSLOG_PORT = 514;

export function parseTrafficLog(text: string): TrafficDestination | undefined {
  if (text === '') return undefined;
  if (!text.includes('://')) return { file: resolve(text) };
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'syslog:' || !url.hostname || url.port === '0') {
    throw new InvalidArgumentError("Give a file's path, or syslog://HOST:PORT.");
  }
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || SYSLOG_PORT) };
}
