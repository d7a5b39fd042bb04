'use client';

import { type ReactNode, useSyncExternalStore } from 'react';
import { relativeTime } from '@/lib/formats/relative-time';

function describe(date: Date): string {
  return relativeTime(date, Date.now());
}

function everyHalfMinute(notify: () => void): () => void {
  const timer = setInterval(notify, 30_000);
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
