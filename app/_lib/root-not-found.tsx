import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';

import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export function RootNotFound(): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center">
      <EmptyState
        isPage
        icon={<SearchX />}
        title="Not found"
        action={<ButtonLink href="/">Go to your project</ButtonLink>}
      >
        This page does not exist, or is in a project where you have no role.
      </EmptyState>
    </main>
  );
}
