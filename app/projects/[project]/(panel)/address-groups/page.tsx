import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { AddressList } from '@/components/address-groups/address-list';
import { CreateAddressGroupPanel } from '@/components/address-groups/create-panel';
import { ObjectList } from '@/components/objects/object-list';
import { Badge } from '@/components/ui/badge';
import { USED_BY_COLUMN } from '@/components/used-by/used-by-column';
import { type ListPageProps, loadPage, withStatuses } from '@/lib/panel/load-page';
import { type AddressGroupRow, viewAddressGroups } from '@/lib/views/address-groups';

export const metadata: Metadata = { title: 'Address groups' };

export default async function AddressGroupsPage({
  searchParams,
}: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const listing = await loadPage((read) => viewAddressGroups(read, params));
  return (
    <>
      <ObjectList
        kind="address_group"
        description="Named lists of addresses and prefixes, for a rule’s source or destination."
        listing={{ ...listing, rows: await withStatuses('address_group', listing.rows) }}
        columns={[{ header: 'Addresses', cell: preview }, USED_BY_COLUMN]}
        filterHint="Filter by name, tag or address"
        whenEmpty="Without one, each office or partner takes a rule of its own. With one, a single rule admits them all."
      />
      {params.panel === 'new' && (
        <CreateAddressGroupPanel
          projectId={listing.projectId}
          disabledReason={listing.createDenial}
        />
      )}
    </>
  );
}

function preview({ firstEntries, entryCount }: AddressGroupRow): ReactNode {
  if (entryCount === 0) return <Badge tone="warn">Matches nothing</Badge>;
  return <AddressList addresses={firstEntries} total={entryCount} />;
}
