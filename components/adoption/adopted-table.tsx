import { Cable } from 'lucide-react';
import type { ReactNode } from 'react';

import { hrefOf } from '@/components/links/object-link';
import { StatusBadge } from '@/components/status/status-badge';
import { Badge } from '@/components/ui/badge';
import { DataTable } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { type Column, NameCell } from '@/components/ui/table';
import { counted } from '@/components/ui/text';
import type { Status } from '@/lib/backends/types';
import type { TablePage } from '@/lib/model/table-query';
import type { AdoptedRow } from '@/lib/views/adoption';

import { AdoptionActions } from './adoption-actions';
import { ConditionBadge, Entries, placeOf } from './parts';

type Row = AdoptedRow & { status: Status | undefined };

function State({ id, status, condition, port }: Row): ReactNode {
  const acls = port?.foreign_acls.length ?? 0;
  return (
    <div className="flex flex-wrap items-center gap-x-1">
      <StatusBadge subject={{ kind: 'interface', id }} initial={status} />
      {condition !== 'intact' && <ConditionBadge condition={condition} />}
      {acls > 0 && <Badge tone="warn">{counted(acls, 'foreign ACL')}</Badge>}
    </div>
  );
}

const COLUMNS: Column<Row>[] = [
  {
    header: 'Port',
    cell: (row) => (
      <NameCell href={hrefOf('interface', row.id)} name={row.name} description={placeOf(row)} />
    ),
  },
  {
    header: 'Project',
    hideBelow: 'md',
    className: 'wrap-anywhere',
    cell: (row) => row.projectName,
  },
  { header: 'Addresses', hideBelow: 'lg', cell: (row) => <Entries entries={row.addresses} /> },
  { header: 'Status', cell: (row) => <State {...row} /> },
  {
    header: 'Actions',
    hideHeader: true,
    align: 'right',
    cell: (row) => <AdoptionActions {...row} />,
  },
];

export function AdoptedTable({ page }: { page: TablePage<Row> }): ReactNode {
  return (
    <DataTable
      label="Adopted ports"
      columns={COLUMNS}
      page={page}
      filterHint="Filter by name, switch or address"
      empty={
        <EmptyState title="Nothing is adopted" icon={<Cable />}>
          Ports that others made pass whatever their owners let them.
        </EmptyState>
      }
    />
  );
}
