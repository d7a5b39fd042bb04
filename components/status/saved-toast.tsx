'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { toast } from 'sonner';

import type { Status } from '@/lib/backends/types';
import type { Settled } from '@/lib/panel/result';

import { useLiveStatus } from './live-status';
import { StateBadge } from './status-badge';

/** One id for all, so that an older change's toast is never read as the newest one's. */
const TOAST_ID = 'saved';
const LINGER_MS = 6000;

export function announceSaved(message: string, settled?: Settled): void {
  const answeredAt = performance.now();
  toast(message, {
    id: TOAST_ID,
    duration: settled ? Infinity : LINGER_MS,
    description: settled?.isFinal ? (
      <Stage
        key={answeredAt}
        {...settled}
        status={settled.watched[0].status}
        answeredAt={answeredAt}
      />
    ) : (
      settled && (
        <Progress key={answeredAt} {...settled} left={settled.watched} answeredAt={answeredAt} />
      )
    ),
  });
}

function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

interface ProgressProps extends Settled {
  answeredAt: number;
}

export function isOnItsWay(status: Status | undefined): boolean {
  return !status || ['pending', 'failed'].includes(status.state) || status.lagging.length > 0;
}

/** Follows a saved change to the switch: first to whatever else it reaches, then to its object. */
function Progress({ left, ...props }: ProgressProps & { left: Settled['watched'] }): ReactNode {
  const [first, next, ...rest] = left;
  const watched = next ?? first;
  const status = useLiveStatus(watched.subject, watched.status);
  if (next && !isOnItsWay(status)) return <Progress {...props} left={[first, ...rest]} />;
  return <Stage {...props} status={status} />;
}

/** The toast stays for as long as the change is on its way. */
function Stage({ status, ...props }: ProgressProps & { status: Status | undefined }): ReactNode {
  const mustStay = isOnItsWay(status);
  useEffect(() => {
    if (mustStay) return;
    const timer = setTimeout(() => toast.dismiss(TOAST_ID), LINGER_MS);
    return () => clearTimeout(timer);
  }, [mustStay]);

  return (
    <div className="mt-1.5 flex items-start gap-2 text-xs leading-5 text-muted">
      <span className="flex shrink-0">
        <StateBadge status={status} />
      </span>{' '}
      {status?.state === 'enforced' ? <TimeTaken {...props} /> : status?.reason}
    </div>
  );
}

/** Mounted at the moment that the change is first seen to be enforced. */
function TimeTaken({ watched, elapsedMs, answeredAt }: ProgressProps): ReactNode {
  const [waitedMs] = useState(() =>
    watched.some(({ status }) => isOnItsWay(status)) || watched[0].status?.state !== 'enforced'
      ? performance.now() - answeredAt
      : 0,
  );
  return <span>in {formatDuration(elapsedMs + waitedMs)}</span>;
}
