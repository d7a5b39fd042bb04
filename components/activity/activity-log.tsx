'use client';

import { ChevronDown, ChevronRight, History, X } from 'lucide-react';
import type { ReactNode } from 'react';

import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import type { Option } from '@/components/ui/field';
import { useRouter } from '@/components/ui/navigation';
import { FilterInput } from '@/components/ui/table-controls';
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
      {(filters.cursor || next_cursor) && (
        <nav aria-label="Pages" className="flex justify-end gap-2 border-t p-2">
          <ButtonLink
            size="sm"
            href={hrefWith({ page: undefined })}
            disabledReason={filters.cursor ? undefined : 'These are the newest.'}
          >
            Newest
          </ButtonLink>
          <ButtonLink
            size="sm"
            href={hrefWith({ page: next_cursor ?? undefined })}
            disabledReason={next_cursor ? undefined : 'There is nothing older.'}
          >
            Older <ChevronRight />
          </ButtonLink>
        </nav>
      )}
    </div>
  );
}

interface FilterSelectProps {
  name: string;
  label: string;
  /** What no choice is called. */
  all: string;
  value: string;
  options: readonly Option<string>[];
}

function FilterSelect({ name, label, all, value, options }: FilterSelectProps): ReactNode {
  const router = useRouter();
  const hrefWith = useHref();
  const isListed = value === '' || options.some((option) => option.value === value);
  return (
    <div className="relative w-36 grow sm:w-44 sm:grow-0">
      <select
        aria-label={label}
        value={value}
        className="control appearance-none truncate pr-8"
        onChange={({ target }) =>
          router.replace(hrefWith({ [name]: target.value, page: undefined }))
        }
      >
        <option value="">{all}</option>
        {(isListed ? options : [...options, { value, label: value }]).map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2.5 -translate-y-1/2 text-faint" />
    </div>
  );
}
