'use client';

import { Cable } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import { Button, PanelButton } from '@/components/ui/button';
import { DataTable } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import type { Column } from '@/components/ui/table';
import { counted } from '@/components/ui/text';
import type { TablePage } from '@/lib/model/table-query';
import type { UnmanagedRow } from '@/lib/views/adoption';

import { Entries, placeOf } from './parts';

/** The selection is kept in the address, whose length is limited. The API takes more. */
const MOST_SELECTED = 100;

function Notes({ obstacle, needs_addresses, foreign_acls: acls }: UnmanagedRow): ReactNode {
  if (obstacle) return <span className="text-xs text-faint">{obstacle}</span>;
  return (
    <span className="flex flex-wrap gap-1">
      {needs_addresses && <Badge>Needs addresses</Badge>}
      {acls.length > 0 && <Badge tone="warn">{counted(acls.length, 'foreign ACL')}</Badge>}
    </span>
  );
}

const COLUMNS: Column<UnmanagedRow>[] = [
  { header: 'Switch or bridge', hideBelow: 'sm', className: 'wrap-anywhere', cell: placeOf },
  { header: 'Addresses', hideBelow: 'md', cell: (row) => <Entries entries={row.addresses} /> },
  { header: 'Notes', cell: (row) => <Notes {...row} /> },
  {
    header: 'Actions',
    hideHeader: true,
    align: 'right',
    cell: ({ id, name, obstacle }) => (
      <PanelButton panel="adopt" item={id} size="sm" disabledReason={obstacle ?? undefined}>
        Adopt <span className="sr-only">{name}</span>
      </PanelButton>
    ),
  },
];

export function UnmanagedTable({ page }: { page: TablePage<UnmanagedRow> }): ReactNode {
  const params = useSearchParams();
  const selected = params.getAll('port');
  function select(ids: readonly string[]): void {
    const next = new URLSearchParams(params);
    next.delete('port');
    for (const id of [...new Set(ids)].slice(0, MOST_SELECTED)) next.append('port', id);
    history.replaceState(null, '', `?${next}`);
  }

  const choice: Column<UnmanagedRow> = {
    header: 'Port',
    cell: ({ id, name, obstacle }) => (
      <label className="flex min-h-6 items-center gap-2.5 font-medium wrap-anywhere">
        <input
          type="checkbox"
          className="size-4 shrink-0 accent-ink"
          disabled={obstacle !== null}
          checked={selected.includes(id)}
          onChange={({ target }) =>
            select(target.checked ? [...selected, id] : selected.filter((kept) => kept !== id))
          }
        />
        {name}
      </label>
    ),
  };
  const adoptable = page.rows.flatMap(({ id, obstacle }) => (obstacle ? [] : id));
  const hasAll = adoptable.every((id) => selected.includes(id));
  const toolbar = (
    <div className="flex gap-2">
      <Button variant="ghost" onClick={() => select(hasAll ? [] : [...selected, ...adoptable])}>
        {hasAll ? 'Select none' : 'Select these'}
      </Button>
      <PanelButton
        panel="adopt"
        variant="primary"
        disabledReason={selected.length === 0 ? 'Select some ports first.' : undefined}
      >
        Adopt {selected.length > 0 && selected.length} selected
      </PanelButton>
    </div>
  );
  return (
    <DataTable
      label="Unmanaged ports"
      columns={[choice, ...COLUMNS]}
      page={page}
      filterHint="Filter by name, switch or address"
      toolbar={toolbar}
      empty={
        <EmptyState title="No unmanaged ports" icon={<Cable />}>
          OVN and the agents report no port that Portcullis does not manage.
        </EmptyState>
      }
    />
  );
}
