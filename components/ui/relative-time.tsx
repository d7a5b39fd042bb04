'use client';

import { type ReactNode, useSyncExternalStore } from 'react';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNITS = [
  ['year', 365 * DAY],
  ['month', 30 * DAY],
  ['day', DAY],
  ['hour', 60 * MINUTE],
  ['minute', MINUTE],
] as const;

const format = new Intl.RelativeTimeFormat('en');

function describe(date: Date): string {
  const distance = date.getTime() - Date.now();
  const unit = UNITS.find(([, length]) => Math.abs(distance) >= length);
  return unit ? format.format(Math.trunc(distance / unit[1]), unit[0]) : 'just now';
}

function everyHalfMinute(notify: () => void): () => void {
  const timer = setInterval(notify, MINUTE / 2);
  return () => clearInterval(timer);
}

export function RelativeTime({ date }: { date: Date | string }): ReactNode {
  const moment = new Date(date);
  const read = () => describe(moment);
  const text = useSyncExternalStore(everyHalfMinute, read, read);
  return (
    <time
      dateTime={moment.toISOString()}
      title={moment.toUTCString()}
      className="whitespace-nowrap"
      suppressHydrationWarning
    >
      {text}
    </time>
  );
}
