'use client';

import { clsx } from 'clsx';
import { Command } from 'cmdk';
import { LoaderCircle, Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { type ReactNode, useState } from 'react';

import { useActor } from '@/components/session/actor';
import { Badge } from '@/components/ui/badge';
import { useRouter } from '@/components/ui/navigation';
import { useReturnFocus } from '@/components/ui/use-return-focus';
import { groupBy } from '@/lib/policy/group-by';

import { commandsFor, type Entry, entryOf, questionsFor } from './entries';
import { useSearch } from './use-search';

const NOTES = {
  searching: 'Searching…',
  failed: 'The search failed. The server may be unreachable.',
  done: 'Nothing found.',
};

export function Palette({ onClose }: { onClose: () => void }): ReactNode {
  const router = useRouter();
  const returnFocus = useReturnFocus();
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState('');
  const { hits, state } = useSearch(text.trim());
  const entries = [
    ...commandsFor(useActor(), text.trim()),
    ...questionsFor(text.trim()),
    ...hits.map(entryOf),
  ];
  const selected = entries.find(({ href }) => href === chosen) ?? entries[0];

  function go(href: string): void {
    onClose();
    router.push(href);
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 bg-scrim" />
        <Dialog.Content
          aria-describedby={undefined}
          className="fixed inset-x-3 top-[12dvh] floating mx-auto max-w-xl overflow-hidden outline-none"
          onCloseAutoFocus={returnFocus}
        >
          <Dialog.Title className="sr-only">Search</Dialog.Title>
          <Command
            label="Search"
            shouldFilter={false}
            vimBindings={false}
            loop
            value={selected?.href ?? ''}
            onValueChange={setChosen}
          >
            <div className="flex items-center gap-2.5 border-b px-4 text-faint">
              {state === 'searching' ? (
                <LoaderCircle className="size-4 animate-spin" />
              ) : (
                <Search className="size-4" />
              )}
              <Command.Input
                value={text}
                maxLength={255}
                placeholder="Find a name, a port or an address"
                className="h-12 min-w-0 grow text-base text-ink outline-none placeholder:text-faint"
                onValueChange={setText}
              />
            </div>
            <Command.List
              label="Results"
              className={clsx(
                'max-h-[min(26rem,60dvh)] scroll-py-8 overflow-y-auto',
                selected && 'p-1.5',
              )}
            >
              {[...groupBy(entries, ({ heading }) => heading)].map(([heading, group]) => (
                <Command.Group
                  key={heading}
                  value={heading}
                  heading={<p className="px-2.5 pt-2 pb-1 text-xs text-faint">{heading}</p>}
                >
                  {group.map((entry) => (
                    <Item key={entry.href} entry={entry} onSelect={() => go(entry.href)} />
                  ))}
                </Command.Group>
              ))}
            </Command.List>
            <p role="status" className="px-4 py-8 text-center text-muted empty:hidden">
              {(!selected || state === 'failed') && NOTES[state]}
            </p>
            <p className="border-t bg-sunken px-4 py-2 text-xs text-faint">
              A port or an address finds what names it. Rules for all ports or for anywhere may
              admit it too.
            </p>
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function Item({ entry, onSelect }: { entry: Entry; onSelect: () => void }): ReactNode {
  const { href, label, Icon, detail, isDetailMono, projectName } = entry;
  return (
    <Command.Item
      value={href}
      className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-hover"
      onSelect={onSelect}
    >
      <Icon className="text-faint" />
      <span className="max-w-3/5 shrink-0 truncate font-medium">{label}</span>
      <span className={clsx('grow truncate text-xs text-muted', isDetailMono && 'font-mono')}>
        {detail}
      </span>
      {projectName && <Badge>{projectName}</Badge>}
    </Command.Item>
  );
}
