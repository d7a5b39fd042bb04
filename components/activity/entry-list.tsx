'use client';

import { clsx } from 'clsx';
import type { ReactNode } from 'react';

import { useActor } from '@/components/session/actor';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { usePathname } from '@/components/ui/navigation';
import { RelativeTime } from '@/components/ui/relative-time';
import { counted } from '@/components/ui/text';
import { useHref } from '@/components/ui/use-href';
import type { BriefEntry, BriefImpact } from '@/lib/activity/brief';
import type { Entry } from '@/lib/activity/schema';

import { ChangeFields } from './change-fields';

export function unseenChange({ by_operator_policy }: Pick<Entry, 'by_operator_policy'>): string {
  const cause = by_operator_policy ? 'to an operator policy' : 'in another project';
  return `A change ${cause} altered your interfaces' traffic`;
}

export function authorOf(entry: Pick<Entry, 'user' | 'by_operator_policy'>): string {
  return entry.user?.name ?? (entry.by_operator_policy ? 'An operator' : 'Another project');
}

/** Gives the address that opens an entry. On the activity page it keeps the filters. */
export function useEntryHref(): (id: string) => string {
  const hrefWith = useHref();
  const isOnLog = usePathname() === '/activity';
  return (item) =>
    isOnLog
      ? hrefWith({ panel: 'entry', item, from: undefined })
      : `/activity?${new URLSearchParams({ panel: 'entry', item })}`;
}

export function EntryList({ entries }: { entries: readonly BriefEntry[] }): ReactNode {
  return (
    <ol aria-label="Changes" className="divide-y">
      {entries.map((entry) => (
        <EntryRow key={entry.id} entry={entry} />
      ))}
    </ol>
  );
}

function EntryRow({ entry }: { entry: BriefEntry }): ReactNode {
  const { projectId } = useActor();
  const entryHref = useEntryHref();
  const [first, ...others] = entry.changes;
  const folded = entry.change_count - entry.changes.length;
  const project = first?.project?.id === projectId ? undefined : first?.project;
  return (
    <li
      className={[
        'relative grid gap-x-6 gap-y-1 px-4 py-2.5 hover:bg-hover/50',
        'md:grid-cols-[9rem_minmax(0,1fr)] lg:grid-cols-[9rem_minmax(0,3fr)_minmax(0,2fr)]',
      ].join(' ')}
    >
      <div className="flex min-w-0 items-baseline gap-x-2 md:row-span-2 md:block lg:row-span-1">
        <p className={clsx('truncate', !entry.user && 'text-muted')}>{authorOf(entry)}</p>
        <p className="text-xs leading-5 text-faint">
          <RelativeTime date={entry.at} />
          {project && <span className="wrap-anywhere"> in {project.name}</span>}
        </p>
      </div>
      <div>
        <p className="space-x-2">
          <Link
            href={entryHref(entry.id)}
            scroll={false}
            className="rounded-xs font-medium wrap-anywhere after:absolute after:inset-0"
          >
            {first?.text ?? unseenChange(entry)}
          </Link>
          {entry.undoes && <Badge tone="info">An undo</Badge>}
          {entry.undone_by && <Badge>Undone</Badge>}
        </p>
        {first && <ChangeFields change={first} isBrief />}
        {others.map((change, index) => (
          <div key={index}>
            {change.text !== entry.changes[index]?.text && (
              <p className="mt-1 wrap-anywhere">{change.text}</p>
            )}
            <ChangeFields change={change} isBrief />
          </div>
        ))}
        {folded > 0 && (
          <p className="mt-1 text-xs text-faint">and {counted(folded, 'more change')}</p>
        )}
      </div>
      <ImpactLines {...entry.impact} />
    </li>
  );
}

function ImpactLines({ interfaces, firstLine, firstEffect, moreLines }: BriefImpact): ReactNode {
  if (interfaces === 0) return null;
  const [verb, ...rest] = firstLine?.split(' ') ?? [];
  return (
    <div className="text-xs leading-5">
      {verb && (
        <p className="line-clamp-2 wrap-anywhere text-muted">
          <span
            className={clsx(
              'font-medium',
              firstEffect && (firstEffect === 'opens' ? 'text-opens' : 'text-closes'),
            )}
          >
            {verb}
          </span>{' '}
          {rest.join(' ')}
        </p>
      )}
      <p className="text-faint">
        {moreLines > 0 ? `and ${counted(moreLines, 'more effect')}, on` : 'On'}{' '}
        {counted(interfaces, 'interface')}
        {!verb && ' in other projects'}
      </p>
    </div>
  );
}
