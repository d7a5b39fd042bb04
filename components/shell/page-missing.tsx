import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';

import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';

export function PageMissing(): ReactNode {
  return (
    <EmptyState
      isPage
      icon={<SearchX />}
      title="Not found"
      action={<ButtonLink href="/">Go to the overview</ButtonLink>}
    >
      This does not exist, was deleted, or cannot be seen from this project.
    </EmptyState>
  );
}
