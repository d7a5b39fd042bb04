'use client';

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export function PageFailed({ retry }: { retry: () => void }): ReactNode {
  return (
    <EmptyState
      isPage
      icon={<TriangleAlert />}
      title="This page could not be shown"
      action={<Button onClick={retry}>Try again</Button>}
    >
      The switches keep the rules they have. If this goes on, look in the server’s log.
    </EmptyState>
  );
}
