'use client';

import { DatabaseZap, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';

import { useDatabaseAway } from '@/components/session/use-database-away';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

/** Next keeps the cause of a failure from the browser, so this asks the server about the likeliest. */
export function PageFailed({ retry }: { retry: () => void }): ReactNode {
  const isAway = useDatabaseAway();
  const wasAway = useRef(false);
  useEffect(() => {
    const isBack = wasAway.current && !isAway;
    wasAway.current = isAway === true;
    if (isBack) retry();
  }, [isAway, retry]);

  if (isAway === undefined) return null;
  const title = isAway ? 'The database cannot be reached' : 'This page could not be shown';
  return (
    <EmptyState
      isPage
      icon={isAway ? <DatabaseZap /> : <TriangleAlert />}
      title={title}
      action={<Button onClick={retry}>Try again</Button>}
    >
      {/* A page's own title needs the database too. */}
      <title>{title}</title>
      The switches keep the rules they have.{' '}
      {isAway
        ? 'Nothing can be shown or changed until the database is back. This page will then load by itself.'
        : 'If this goes on, look in the server’s log.'}
    </EmptyState>
  );
}
