'use client';

import { type ReactNode, useEffect, useState, useTransition } from 'react';

import { useHasUnsaved } from '@/components/form/unsaved';
import { useChangeStream } from '@/components/status/use-change-stream';
import { useRouter } from '@/components/ui/navigation';

const PAUSE_MS = 1000;

/** Keeps a page's lists true while it stays open, with one request at a time and a pause between. */
export function RefreshOnChange(): ReactNode {
  const router = useRouter();
  const [isStale, setStale] = useState(false);
  const [isRefreshing, startRefresh] = useTransition();
  // The fresh page could be a refusal, which would take the form and its input away.
  const hasUnsaved = useHasUnsaved();
  useChangeStream(() => setStale(true));

  useEffect(() => {
    if (!isStale || isRefreshing || hasUnsaved) return;
    const timer = setTimeout(() => {
      setStale(false);
      startRefresh(() => router.refresh());
    }, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [isStale, isRefreshing, hasUnsaved, router]);
  return null;
}
