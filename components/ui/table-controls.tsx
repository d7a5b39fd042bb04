'use client';

import { clsx } from 'clsx';
import { ArrowDown, ArrowUp, ChevronDown, ChevronLeft, ChevronRight, Search } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { ButtonLink } from './button';
import type { Option } from './field';
import { Link } from './link';
import { useRouter } from './navigation';
import { useHref } from './use-href';

const TYPING_PAUSE_MS = 200;

interface SortLinkProps {
  sort: string;
  order: 'asc' | 'desc' | undefined;
  children: ReactNode;
}

export function SortLink({ sort, order, children }: SortLinkProps): ReactNode {
  const hrefWith = useHref();
  return (
    <Link
      href={hrefWith({ sort: order === 'asc' ? `-${sort}` : sort, page: undefined })}
      replace
      scroll={false}
      className="inline-flex h-6 items-center gap-1 rounded-xs hover:text-ink"
    >
      {children}
      {order === 'asc' && <ArrowUp className="size-3" />}
      {order === 'desc' && <ArrowDown className="size-3" />}
    </Link>
  );
}

interface FilterInputProps {
  label: string;
  applied: string;
  /** The parameter that it sets. */
  name?: string;
  isNarrow?: boolean;
}

export function FilterInput({ label, applied, name = 'q', isNarrow }: FilterInputProps): ReactNode {
  const router = useRouter();
  const hrefWith = useHref();
  // While the user types, their text wins over the answers to what they typed before.
  const [draft, setDraft] = useState<string>();
  const [isFocused, setFocused] = useState(false);
  if (!isFocused && draft?.trim() === applied) setDraft(undefined);

  const apply = useEffectEvent((text: string) => {
    router.replace(hrefWith({ [name]: text, page: undefined }), { scroll: false });
  });
  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => apply(draft.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <div className={clsx('relative', isNarrow ? 'w-36 grow sm:grow-0' : 'w-full sm:w-72')}>
      <Search className="pointer-events-none absolute top-1/2 left-2.5 -translate-y-1/2 text-faint" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={255}
        value={draft ?? applied}
        className="control pl-8"
        onChange={(event) => setDraft(event.target.value)}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
      />
    </div>
  );
}

interface PagerProps {
  page: number;
  pageSize: number;
  total: number;
}

export function Pager({ page, pageSize, total }: PagerProps): ReactNode {
  const hrefWith = useHref();
  const last = Math.min(page * pageSize, total);
  return (
    <nav aria-label="Pages" className="flex items-center gap-2 border-t py-2 pr-2 pl-4">
      <p className="grow text-xs text-faint tabular-nums">
        {(page - 1) * pageSize + 1}–{last} of {total}
      </p>
      <ButtonLink
        size="sm"
        href={hrefWith({ page: String(page - 1) })}
        disabledReason={page === 1 ? 'This is the first page.' : undefined}
      >
        <ChevronLeft /> Previous
      </ButtonLink>
      <ButtonLink
        size="sm"
        href={hrefWith({ page: String(page + 1) })}
        disabledReason={last === total ? 'This is the last page.' : undefined}
      >
        Next <ChevronRight />
      </ButtonLink>
    </nav>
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

export function FilterSelect({ name, label, all, value, options }: FilterSelectProps): ReactNode {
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

/** For a list that is read from its newest end, with the cursor as `page` in the address. */
export function CursorPager({
  isNewest,
  nextCursor,
}: {
  isNewest: boolean;
  nextCursor: string | null;
}): ReactNode {
  const hrefWith = useHref();
  if (isNewest && !nextCursor) return null;
  return (
    <nav aria-label="Pages" className="flex justify-end gap-2 border-t p-2">
      <ButtonLink
        size="sm"
        href={hrefWith({ page: undefined })}
        disabledReason={isNewest ? 'These are the newest.' : undefined}
      >
        Newest
      </ButtonLink>
      <ButtonLink
        size="sm"
        href={hrefWith({ page: nextCursor ?? undefined })}
        disabledReason={nextCursor ? undefined : 'There is nothing older.'}
      >
        Older <ChevronRight />
      </ButtonLink>
    </nav>
  );
}
