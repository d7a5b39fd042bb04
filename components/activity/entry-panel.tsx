'use client';

import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { ImpactSummary } from '@/components/impact/impact-summary';
import { historyHref } from '@/components/links/history-href';
import { hrefOf, OBJECT_KINDS, type PageKind } from '@/components/links/object-link';
import { useActor } from '@/components/session/actor';
import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { SidePanel } from '@/components/ui/side-panel';
import { counted } from '@/components/ui/text';
import { useHref } from '@/components/ui/use-href';
import type { EntryChange } from '@/lib/activity/schema';
import { undoAction } from '@/lib/panel/actions/activity';
import type { OpenEntry } from '@/lib/views/activity';

import { ChangeFields } from './change-fields';
import { authorOf, unseenChange, useEntryHref } from './entry-list';

interface EntryPanelProps {
  open: OpenEntry | undefined;
  pageSize: number;
}

export function EntryPanel({ open, pageSize }: EntryPanelProps): ReactNode {
  if (!open) {
    return (
      <SidePanel title="Change">
        {() => (
          <EmptyState title="No such entry">
            It is not in the activity that you can see, or is older than the log keeps.
          </EmptyState>
        )}
      </SidePanel>
    );
  }
  const { entry } = open;
  const when = new Date(entry.at).toLocaleString('en-GB', {
    dateStyle: 'medium',
    timeStyle: 'long',
  });
  return (
    <SidePanel
      title={counted(Math.max(1, entry.change_count), 'change')}
      description={`${authorOf(entry)}, ${when}`}
    >
      {() => <EntryDetails {...open} pageSize={pageSize} />}
    </SidePanel>
  );
}

function EntryDetails({
  entry,
  offset,
  refusal,
  pageSize,
}: OpenEntry & { pageSize: number }): ReactNode {
  const { projectId } = useActor();
  const hrefWith = useHref();
  const entryHref = useEntryHref();
  const end = offset + entry.changes.length;
  const restores = entry.changes.some(({ action }) => action === 'deleted');
  const linkTo = (id: string, text: string): ReactNode => (
    <Link href={entryHref(id)} scroll={false} className="link">
      {text}
    </Link>
  );
  return (
    <>
      <div className="min-h-0 grow space-y-4 overflow-y-auto p-5">
        {entry.undoes && <Notice>This undid {linkTo(entry.undoes, 'an earlier change')}.</Notice>}
        {entry.undone_by && (
          <Notice>This was undone by {linkTo(entry.undone_by, 'a later change')}.</Notice>
        )}
        <section aria-label="Impact at the time" className="rounded-md border px-3 py-2.5">
          <ImpactSummary impact={entry.impact} projectId={projectId} />
        </section>
        {entry.change_count === 0 && <p className="text-muted">{unseenChange(entry)}.</p>}
        <ol className="space-y-3">
          {entry.changes.map((change, index) => (
            <li key={index}>
              <Change change={change} isRepeat={change.text === entry.changes[index - 1]?.text} />
            </li>
          ))}
        </ol>
        {entry.change_count > pageSize && (
          <nav aria-label="More changes" className="flex items-center gap-2">
            <p className="grow text-xs text-faint tabular-nums">
              {offset + 1}–{end} of {entry.change_count}
            </p>
            <ButtonLink
              size="sm"
              href={hrefWith({ from: String(Math.max(0, offset - pageSize)) })}
              disabledReason={offset > 0 ? undefined : 'These are the first.'}
            >
              Previous
            </ButtonLink>
            <ButtonLink
              size="sm"
              href={hrefWith({ from: String(end) })}
              disabledReason={end < entry.change_count ? undefined : 'These are the last.'}
            >
              Next
            </ButtonLink>
          </nav>
        )}
      </div>
      <div className="flex items-center justify-between gap-4 border-t px-5 py-3">
        <p className="text-xs wrap-anywhere text-muted">
          {refusal ?? 'An undo is a new change. You will see its effect first.'}
        </p>
        <ConfirmAction
          button={{ disabledReason: refusal }}
          title="Undo this change?"
          description={restores && 'What was deleted comes back under a new ID.'}
          confirmLabel="Undo"
          success="Change undone"
          action={(context) => undoAction(entry.id, context)}
          previewed
        >
          <Undo2 /> Undo
        </ConfirmAction>
      </div>
    </>
  );
}

function Change({ change, isRepeat }: { change: EntryChange; isRepeat: boolean }): ReactNode {
  const { kind, id } = change.subject;
  return (
    <>
      {!isRepeat && (
        <div className="flex items-baseline gap-3">
          <p className="grow font-medium wrap-anywhere">{change.text}</p>
          {kind !== null && kind in OBJECT_KINDS && (
            <Link href={hrefOf(kind as PageKind, id)} className="link text-xs">
              Open
            </Link>
          )}
          <Link href={historyHref(id)} className="link text-xs">
            History
          </Link>
        </div>
      )}
      <ChangeFields change={change} />
    </>
  );
}
