'use client';

import { Pause, Play } from 'lucide-react';
import { type ReactNode, useEffect, useState, useTransition } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { useRouter } from '@/components/ui/navigation';
import { CursorPager } from '@/components/ui/table-controls';

const EVERY_MS = 1500;

interface LiveCardProps {
  isNewest: boolean;
  nextCursor: string | null;
  children: ReactNode;
}

/** Reloads the page's data while it shows the newest. It holds still under the pointer, so that a row can be hit. */
export function LiveCard({ isNewest, nextCursor, children }: LiveCardProps): ReactNode {
  const router = useRouter();
  const [isPaused, setPaused] = useState(false);
  const [isPointedAt, setPointedAt] = useState(false);
  const [isRefreshing, startRefresh] = useTransition();
  const isLive = isNewest && !isPaused && !isPointedAt;

  useEffect(() => {
    if (!isLive || isRefreshing) return;
    const timer = setInterval(
      () => document.hidden || startRefresh(() => router.refresh()),
      EVERY_MS,
    );
    return () => clearInterval(timer);
  }, [isLive, isRefreshing, router]);

  const pause = isNewest && (
    <Button size="sm" variant="ghost" onClick={() => setPaused(!isPaused)}>
      {isPaused ? <Play /> : <Pause />} {isPaused ? 'Resume' : 'Pause'}
    </Button>
  );
  const state = isLive
    ? 'Live, the most recent first'
    : !isNewest
      ? 'The rest, by when each was first seen'
      : isPaused
        ? 'Paused'
        : 'Held while you point at it';
  return (
    <Card title="Connections" description={state} actions={pause} flush>
      <div onPointerEnter={() => setPointedAt(true)} onPointerLeave={() => setPointedAt(false)}>
        {children}
      </div>
      <CursorPager isNewest={isNewest} nextCursor={nextCursor} />
    </Card>
  );
}
