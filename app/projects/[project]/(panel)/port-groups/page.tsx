import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ObjectList } from '@/components/objects/object-list';
import { CreatePortGroupPanel } from '@/components/port-groups/create-panel';
import { PortList } from '@/components/ports/port-list';
import { USED_BY_COLUMN } from '@/components/used-by/used-by-column';
import { type ListPageProps, loadPage, withStatuses } from '@/lib/panel/load-page';
import { viewPortGroups } from '@/lib/views/port-groups';

export const metadata: Metadata = { title: 'Port groups' };

export default async function PortGroupsPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const listing = await loadPage((read) => viewPortGroups(read, params));
  return (
    <>
      <ObjectList
        kind="port_group"
        description="Named lists of ports. Change one, and every rule that uses it follows."
        listing={{ ...listing, rows: await withStatuses('port_group', listing.rows) }}
        columns={[
          { header: 'Ports', cell: (row) => <PortList ranges={row.entries} limit={6} /> },
          USED_BY_COLUMN,
        ]}
        filterHint="Filter by name, tag or port"
        whenEmpty="Without one, a rule opens a single port or range. With one, it opens a list such as 80, 443, 500-600."
      />
      {params.panel === 'new' && (
        <CreatePortGroupPanel projectId={listing.projectId} disabledReason={listing.createDenial} />
      )}
    </>
  );
}
