import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { CardTable } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import type { Column } from '@/components/ui/table';
import type { TablePage } from '@/lib/model/table-query';
import type { PortRow } from '@/lib/views/balancers';

const USERS_SHOWN = 10;

const COLUMNS: Column<PortRow>[] = [
  {
    header: 'Port',
    className: 'w-36 font-mono whitespace-nowrap',
    cell: ({ protocol, port }) => `${protocol.toUpperCase()} ${port ?? 'all ports'}`,
  },
  {
    header: 'Needed by',
    cell: ({ users }) => (
      <ul>
        {users.slice(0, USERS_SHOWN).map(({ service, purpose, owner }) => (
          <li key={`${service} ${purpose} ${owner}`} className="wrap-anywhere">
            {service} {purpose === 'health' && <Badge>Health check</Badge>}{' '}
            <span className="text-xs text-faint">for {owner}</span>
          </li>
        ))}
        {users.length > USERS_SHOWN && (
          <li className="text-faint">and {users.length - USERS_SHOWN} more</li>
        )}
      </ul>
    ),
  },
];

export function NeededPortsCard({ page }: { page: TablePage<PortRow> }): ReactNode {
  return (
    <Card title="Needed ports" description="On the nodes or pods" flush>
      <CardTable
        label="Needed ports"
        page={page}
        columns={COLUMNS}
        filterHint="Filter by port or service"
        empty={<EmptyState title="No ports">No backend port is opened for this.</EmptyState>}
      />
    </Card>
  );
}
