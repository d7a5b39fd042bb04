import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { AddressList } from '@/components/address-groups/address-list';
import { CreateNetworkPanel } from '@/components/networks/network-panels';
import { NetworkWarnings } from '@/components/networks/network-warnings';
import { ObjectList } from '@/components/objects/object-list';
import type { Column } from '@/components/ui/table';
import { type ListPageProps, loadPage, withStatuses } from '@/lib/panel/load-page';
import { type ListedNetwork, viewNetworks } from '@/lib/views/networks';

export const metadata: Metadata = { title: 'Networks' };

const COLUMNS: Column<ListedNetwork>[] = [
  {
    header: 'Subnets',
    cell: (network) => (
      <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
        {network.subnets.length === 0 && <span className="text-faint">None</span>}
        <AddressList addresses={network.subnets.map(({ cidr }) => cidr)} limit={3} />
        <NetworkWarnings network={network} />
      </span>
    ),
  },
  {
    header: 'Interfaces',
    hideBelow: 'md',
    className: 'tabular-nums',
    cell: (network) => network.interfaceCount,
  },
];

export default async function NetworksPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const listing = await loadPage((read) => viewNetworks(read, params));
  return (
    <>
      <ObjectList
        kind="network"
        description="Isolated switches, and the subnets that give their interfaces addresses."
        listing={{ ...listing, rows: await withStatuses('network', listing.rows) }}
        columns={COLUMNS}
        filterHint="Filter by name, tag or address"
        whenEmpty="Every interface attaches to a network. Until there is one, there is no traffic to filter."
      />
      {params.panel === 'new' && (
        <CreateNetworkPanel projectId={listing.projectId} disabledReason={listing.createDenial} />
      )}
    </>
  );
}
