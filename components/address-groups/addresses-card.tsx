import { MapPin, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { Badge } from '@/components/ui/badge';
import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CardTable } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import type { Column } from '@/components/ui/table';
import { counted, nameOf } from '@/components/ui/text';
import type { TablePage } from '@/lib/model/table-query';
import { removeAddressesAction } from '@/lib/panel/actions/address-groups';
import type { AddressEntry, AddressGroupRow } from '@/lib/views/address-groups';

import { RemovalSummary } from './removal-summary';

const REACH = {
  anywhere: <Badge tone="public">Anywhere</Badge>,
  public: <Badge tone="public">Public</Badge>,
  private: <Badge tone="private">Private</Badge>,
};

export function AddressesCard({
  group,
  entries,
}: {
  group: AddressGroupRow;
  entries: TablePage<AddressEntry>;
}): ReactNode {
  const { entriesDenial: denial, entryCount } = group;
  const columns: Column<AddressEntry>[] = [
    {
      header: 'Entry',
      sort: 'address',
      className: 'font-mono wrap-anywhere sm:w-64',
      cell: ({ id }) => id,
    },
    { header: 'Space', cell: ({ reach }) => REACH[reach] },
    {
      header: 'Notes',
      hideHeader: true,
      hideBelow: 'sm',
      className: 'text-muted',
      cell: ({ within }) =>
        within && (
          <>
            within <code>{within}</code>
          </>
        ),
    },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'right',
      cell: (entry) => <RemoveEntry group={group} entry={entry} />,
    },
  ];
  const actions = (
    <>
      <PanelButton
        panel="remove"
        size="sm"
        disabledReason={denial ?? (entryCount === 0 ? 'The group has no addresses.' : undefined)}
      >
        Remove addresses
      </PanelButton>
      <PanelButton panel="add" size="sm" variant="primary" disabledReason={denial}>
        <Plus /> Add addresses
      </PanelButton>
    </>
  );
  return (
    <Card
      title="Addresses"
      description={counted(entryCount, 'entry', 'entries')}
      actions={actions}
      flush
    >
      <CardTable
        label="Entries"
        columns={columns}
        page={entries}
        filterHint="Find an address"
        empty={
          <EmptyState icon={<MapPin />} title="Matches nothing">
            A rule that uses an empty group matches no traffic. It is never read as anywhere.
          </EmptyState>
        }
      />
    </Card>
  );
}

function RemoveEntry({ group, entry }: { group: AddressGroupRow; entry: AddressEntry }): ReactNode {
  return (
    <ConfirmAction
      title={`Remove ${entry.id} from ${nameOf(group)}?`}
      details={
        <RemovalSummary
          group={group}
          removed={[entry.id]}
          keptBy={entry.within ? [entry.within] : []}
        />
      }
      confirmLabel="Remove"
      action={removeAddressesAction.bind(null, { id: group.id, revision: group.revision_number }, [
        entry.id,
      ])}
      previewed
      success={`Removed ${entry.id}`}
      button={{
        variant: 'ghost',
        size: 'icon-sm',
        className: 'align-middle',
        'aria-label': `Remove ${entry.id}`,
        disabledReason: group.entriesDenial,
      }}
    >
      <X />
    </ConfirmAction>
  );
}
