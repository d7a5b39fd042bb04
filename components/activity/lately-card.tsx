import type { ReactNode } from 'react';

import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { briefEntry } from '@/lib/activity/brief';
import type { Entry } from '@/lib/activity/schema';

import { EntryList } from './entry-list';

export function LatelyCard({ entries }: { entries: readonly Entry[] }): ReactNode {
  const all = (
    <ButtonLink href="/activity" size="sm" variant="ghost">
      All activity
    </ButtonLink>
  );
  return (
    <Card title="What changed lately" actions={all} flush>
      {entries.length > 0 ? (
        <EntryList entries={entries.map(briefEntry)} />
      ) : (
        <EmptyState title="Nothing yet">No change has been made to this project.</EmptyState>
      )}
    </Card>
  );
}
