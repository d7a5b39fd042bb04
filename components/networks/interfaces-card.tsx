import { EthernetPort } from 'lucide-react';
import type { ReactNode } from 'react';

import { hrefOf, ObjectLink } from '@/components/links/object-link';
import { QuarantineMark } from '@/components/quarantine/quarantine-mark';
import { StatusBadge } from '@/components/status/status-badge';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CardTable } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { type Column, NameCell } from '@/components/ui/table';
import { nameOf } from '@/components/ui/text';
import type { Status } from '@/lib/backends/types';
import type { TablePage } from '@/lib/model/table-query';
import type { AttachedInterface } from '@/lib/views/networks';

type Row = AttachedInterface & { status: Status | undefined };

const COLUMNS: Column<Row>[] = [
  {
    header: 'Name',
    sort: 'name',
    cell: (row) => (
      <NameCell href={hrefOf('interface', row.id)} name={nameOf(row)}>
        <QuarantineMark {...row} />
      </NameCell>
    ),
  },
  {
    header: 'Addresses',
    className: 'font-mono',
    cell: ({ addresses }) => addresses.map((address) => <p key={address}>{address}</p>),
  },
  { header: 'Security groups', hideBelow: 'sm', cell: groupsOf },
  {
    header: 'Status',
    className: 'w-0',
    cell: ({ id, status }) => <StatusBadge subject={{ kind: 'interface', id }} initial={status} />,
  },
];

function groupsOf({ port_security_enabled, enforcement_mode, groups }: Row): ReactNode {
  if (!port_security_enabled) return <Badge tone="warn">Port security off</Badge>;
  if (enforcement_mode === 'monitor') return <Badge tone="warn">Monitor mode</Badge>;
  if (groups.length === 0) return <span className="text-faint">None</span>;
  return (
    <span className="flex flex-wrap gap-x-3 gap-y-1">
      {groups.map((group) => (
        <ObjectLink key={group.id} kind="security_group" {...group} />
      ))}
    </span>
  );
}

export function InterfacesCard({ page }: { page: TablePage<Row> }): ReactNode {
  const empty = (
    <EmptyState
      icon={<EthernetPort />}
      title="No interfaces"
      action={<ButtonLink href="/interfaces">Go to interfaces</ButtonLink>}
    >
      Nothing is attached, so this network carries no traffic.
    </EmptyState>
  );
  return (
    <Card title="Interfaces" flush>
      <CardTable
        label="Interfaces"
        columns={COLUMNS}
        page={page}
        filterHint="Filter by name or address"
        empty={empty}
      />
    </Card>
  );
}
