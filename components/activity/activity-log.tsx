'use client';

import { History, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { CursorPager, FilterInput, FilterSelect } from '@/components/ui/table-controls';
import { useHref } from '@/components/ui/use-href';
import type { ActivityView } from '@/lib/views/activity';
import { EntryList } from './entry-list';

export function ActivityLog(view: ActivityView): ReactNode {
  const { entries, next_cursor, filters, kinds, authors } = view;
  const hrefWith = useHref();
  const subject = entries[0]?.changes[0]?.subject;
  const objectName = (subject?.id === filters.object && subject.name) || 'one object';
  return (
    <div className="overflow-hidden rounded-lg border bg-surface">
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
        <FilterInput label="Filter by name, port or address" applied={filters.q} />
        <FilterSelect
          name="kind"
          label="Kind"
          all="Every kind"
          value={filters.kind}
          options={kinds}
        />
        <FilterSelect
          name="user"
          label="User"
          all="Everyone"
          value={filters.user}
          options={authors.map((value) => ({ value, label: value }))}
        />
        {filters.object && (
          <ButtonLink
            href={hrefWith({ object: undefined, page: undefined })}
            className="max-w-full"
          >
            <span className="truncate">History of {objectName}</span>
            <X role="img" aria-label="(remove this filter)" />
          </ButtonLink>
        )}
      </div>
      {entries.length > 0 ? (
        <EntryList entries={entries} />
      ) : Object.values(filters).some(Boolean) ? (
        <EmptyState
          title="Nothing matches"
          action={<ButtonLink href="/activity">Show all activity</ButtonLink>}
        >
          No change that you can see passes these filters.
        </EmptyState>
      ) : (
        <EmptyState title="Nothing has changed yet" icon={<History />}>
          Every change will be listed here, with what it opened and closed.
        </EmptyState>
      )}
      <CursorPager isNewest={!filters.cursor} nextCursor={next_cursor} />
    </div>
  );
}
