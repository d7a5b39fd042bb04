import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';
import { type Column, Table } from '@/components/ui/table';
import type { HostWithAgent } from '@/lib/views/hosts';

const COLUMNS: Column<{ id: string; bridge: string }>[] = [
  { header: 'Port', className: 'font-mono', cell: ({ id }) => id },
  { header: 'Bridge', className: 'font-mono', cell: ({ bridge }) => bridge },
];

export function UnguardedPortsCard({ host }: { host: HostWithAgent }): ReactNode {
  const rows = (host.agent.report?.bridges ?? []).flatMap(({ name: bridge, taps }) =>
    taps.flatMap(({ name, isUnguarded }) => (isUnguarded ? { id: name, bridge } : [])),
  );
  if (rows.length === 0) return null;
  const description = 'Released, or there before the bridge was mapped. Nothing filters them';
  return (
    <Card title="Unguarded ports" description={description} flush>
      <Table label="Unguarded ports" columns={COLUMNS} rows={rows} />
    </Card>
  );
}
