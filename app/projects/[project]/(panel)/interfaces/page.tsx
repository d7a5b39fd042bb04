import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ADDRESSES_COLUMN, GROUPS_COLUMN } from '@/components/interfaces/columns';
import { CreateInterfacePanel } from '@/components/interfaces/create-panel';
import { ObjectLink } from '@/components/links/object-link';
import { ObjectList } from '@/components/objects/object-list';
import { QuarantineMark } from '@/components/quarantine/quarantine-mark';
import { firstParam } from '@/lib/model/table-query';
import { type ListPageProps, loadPage, withStatuses } from '@/lib/panel/load-page';
import { viewInterfaceChoices, viewInterfaces } from '@/lib/views/interfaces';

export const metadata: Metadata = { title: 'Interfaces' };

export default async function InterfacesPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const { listing, choices } = await loadPage(async (read) => ({
    listing: await viewInterfaces(read, params),
    choices: params.panel === 'new' && (await viewInterfaceChoices(read, read.actor.projectId)),
  }));
  return (
    <>
      <ObjectList
        kind="interface"
        description="Where guests attach to networks. Each admits what its security groups allow, unless an operator decides otherwise."
        listing={{ ...listing, rows: await withStatuses('interface', listing.rows) }}
        columns={[
          ADDRESSES_COLUMN,
          {
            header: 'Network',
            hideBelow: 'lg',
            cell: (row) => <ObjectLink kind="network" {...row.network} />,
          },
          GROUPS_COLUMN,
        ]}
        mark={(row) => <QuarantineMark {...row} />}
        filterHint="Filter by name, tag or address"
        whenEmpty="Security groups filter no traffic until an interface is in them."
      />
      {choices && (
        <CreateInterfacePanel
          {...choices}
          networkId={firstParam(params, 'item')}
          projectId={listing.projectId}
          disabledReason={listing.createDenial}
        />
      )}
    </>
  );
}
