import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { type Column, Table } from '@/components/ui/table';
import { releaseTapAction } from '@/lib/panel/actions/hosts';
import type { HostWithAgent } from '@/lib/views/hosts';

export function ShutTapsCard({ host }: { host: HostWithAgent }): ReactNode {
  const rows = (host.agent.report?.shutTaps ?? []).map((shut) => ({ ...shut, id: shut.name }));
  const disabledReason = host.agent.state === 'live' ? undefined : 'The agent is not connected.';
  const columns: Column<(typeof rows)[number]>[] = [
    { header: 'TAP', className: 'font-mono', cell: ({ tap }) => tap },
    { header: 'Bridge', className: 'font-mono', cell: ({ bridge }) => bridge },
    {
      header: 'Why',
      hideBelow: 'md',
      className: 'text-muted',
      cell: ({ name, tap }) =>
        name === tap ? (
          'It has no guard'
        ) : (
          <>
            Was interface <span className="font-mono text-xs">{name}</span>
          </>
        ),
    },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'right',
      cell: ({ tap }) => (
        <ConfirmAction
          button={{ size: 'sm', disabledReason, 'aria-label': `Release ${tap}` }}
          title={`Release ${tap}?`}
          description="Nothing will filter it: it can send from any address, and receives everything. That suits an uplink, and seldom a VM."
          confirmLabel="Release"
          action={releaseTapAction.bind(null, host.id, tap)}
          success="TAP released"
        >
          Release
        </ConfirmAction>
      ),
    },
  ];
  return (
    <Card
      title="Shut TAPs"
      description="Each passes nothing until it is bound, adopted or released"
      flush
    >
      {rows.length > 0 ? (
        <Table label="Shut TAPs" columns={columns} rows={rows} />
      ) : (
        <EmptyState title="None">
          A port is shut when it comes to a mapped bridge with no guard, or when its interface is
          deleted or leaves this host.
        </EmptyState>
      )}
    </Card>
  );
}
