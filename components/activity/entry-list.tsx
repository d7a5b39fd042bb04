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
import type { Entry } from '@/lib/activity/schema';

import { ChangeFields } from './change-fields';

export const UNSEEN_CHANGE = "A change in another project altered your interfaces' traffic";

export function authorOf({ user }: Entry): string {
  return user?.name ?? 'Another project';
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

export function EntryList({ entries }: { entries: readonly Entry[] }): ReactNode {
  return (
    <ol aria-label="Changes" className="divide-y">
      {entries.map((entry) => (
        <EntryRow key={entry.id} entry={entry} />
      ))}
    </ol>
  );
}

function EntryRow({ entry }: { entry: Entry }): ReactNode {
  const { projectId } = useActor();
  const entryHref = useEntryHref();
  const [first, ...others] = entry.changes;
  const folded = entry.change_count - entry.changes.length;
  const project = first?.project?.id === projectId ? undefined : first?.project;
  return (
    <li className="relative grid gap-x-6 gap-y-1 px-4 py-2.5 hover:bg-hover/50 md:grid-cols-[9rem_minmax(0,1fr)] lg:grid-cols-[9rem_minmax(0,3fr)_minmax(0,2fr)]">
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
            {first?.text ?? UNSEEN_CHANGE}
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
      <BriefImpact {...entry.impact} />
    </li>
  );
}

function BriefImpact({ cases, elsewhere }: Entry['impact']): ReactNode {
  const felt = cases.filter((each) => each.interface_count > 0);
  const interfaces = felt.reduce((sum, each) => sum + each.interface_count, elsewhere.interfaces);
  if (interfaces === 0) return null;
  const effects = felt.flatMap((each) => each.effects);
  const [first] = effects;
  const lines = new Set([
    ...effects.map(({ text }) => text),
    ...felt.flatMap(({ notes }) => notes),
  ]);
  const more = felt.reduce(
    (sum, { more_effects: left }) => sum + (left ? left.opens + left.closes : 0),
    lines.size - 1,
  );
  const [verb, ...rest] = [...lines][0]?.split(' ') ?? [];
  return (
    <div className="text-xs leading-5">
      {verb && (
        <p className="line-clamp-2 wrap-anywhere text-muted">
          <span
            className={clsx(
              'font-medium',
              first && (first.effect === 'opens' ? 'text-opens' : 'text-closes'),
            )}
          >
            {verb}
          </span>{' '}
          {rest.join(' ')}
        </p>
      )}
      <p className="text-faint">
        {more > 0 ? `and ${counted(more, 'more effect')}, on` : 'On'}{' '}
        {counted(interfaces, 'interface')}
        {!verb && ' in other projects'}
      </p>
    </div>
  );
}
