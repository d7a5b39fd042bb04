import { Fingerprint, Plus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { PortSecurityEditor } from '@/components/port-security/editor';
import { StatusBadge } from '@/components/status/status-badge';
import { Badge } from '@/components/ui/badge';
import { PanelButton } from '@/components/ui/button';
import { DataTable } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { type Column, NameCell } from '@/components/ui/table';
import { nameOf } from '@/components/ui/text';
import type { Status } from '@/lib/backends/types';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { listHosts } from '@/lib/resources/hosts/read';
import { currentRuntime } from '@/lib/runtime';
import { type GuardRow, viewGuards } from '@/lib/views/guards';
import { flowFacts } from '@/lib/views/port-security';

export const metadata: Metadata = { title: 'PortSecurity' };

type Row = GuardRow & ReturnType<typeof flowFacts> & { status: Status | undefined };

const COLUMNS: Column<Row>[] = [
  {
    header: 'Name',
    cell: (row) => (
      <NameCell href={`/port-security/${row.id}`} name={nameOf(row)}>
        {row.kind === 'interface' && <Badge>Interface</Badge>}
      </NameCell>
    ),
  },
  { header: 'Host', hideBelow: 'sm', cell: ({ hostName }) => hostName },
  { header: 'TAP', hideBelow: 'md', className: 'font-mono', cell: ({ tap }) => tap },
  {
    header: 'Flows',
    hideBelow: 'md',
    align: 'right',
    className: 'tabular-nums',
    cell: ({ flowCount }) => flowCount,
  },
  {
    header: 'Status',
    cell: ({ kind, id, status }) => <StatusBadge subject={{ kind, id }} initial={status} />,
  },
];

export default async function PortSecurityListPage({
  searchParams,
}: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const page = await loadPage((read) => viewGuards(read, params));
  const hosts = await loadPage(listHosts);
  const { enforcement } = currentRuntime();
  const statuses = await enforcement.statuses(page.rows);
  const sent = await enforcement.agents.sent(page.rows.map(({ id }) => id));
  const rows = page.rows.map((row, index) => ({
    ...row,
    ...flowFacts(sent.get(row.id)),
    status: statuses[index],
  }));
  const add = (
    <PanelButton
      panel="new"
      variant="primary"
      disabledReason={hosts.length > 0 ? undefined : 'Add a host first.'}
    >
      <Plus />
      New PortSecurity
    </PanelButton>
  );
  const empty = (
    <EmptyState title="Nothing is guarded" icon={<Fingerprint />}>
      A guest on a plain bridge can send from any address, and receives everything.
    </EmptyState>
  );
  return (
    <>
      <PageHeader
        title="PortSecurity"
        description="Each pins one TAP to its MAC and addresses, and filters its connections."
        actions={add}
      />
      <DataTable
        label="PortSecurity"
        columns={COLUMNS}
        page={{ ...page, rows }}
        filterHint="Filter by name or host"
        empty={empty}
      />
      {params.panel === 'new' && <PortSecurityEditor hosts={hosts} />}
    </>
  );
}
