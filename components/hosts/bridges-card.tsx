import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { ObjectLink } from '@/components/links/object-link';
import { Badge } from '@/components/ui/badge';
import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { type Column, Table } from '@/components/ui/table';
import { unmapNetworkAction } from '@/lib/panel/actions/hosts';
import type { HostWithAgent, NetworkChoice } from '@/lib/views/hosts';

interface Row {
  id: string;
  hostId: string;
  network: NetworkChoice | undefined;
  ports: number | undefined;
  isOvns: boolean;
}

const COLUMNS: Column<Row>[] = [
  { header: 'Bridge', className: 'font-mono', cell: ({ id }) => id },
  {
    header: 'Network',
    cell: ({ network, isOvns }) =>
      network ? (
        <>
          <span className="text-faint">{network.projectName} / </span>
          <ObjectLink kind="network" {...network} />
        </>
      ) : (
        <span className="text-faint">
          {isOvns ? "OVN's, with no mapping needed" : 'Not mapped'}
        </span>
      ),
  },
  {
    header: 'Ports',
    hideBelow: 'sm',
    className: 'tabular-nums',
    cell: ({ ports }) => ports ?? <Badge tone="warn">Not reported</Badge>,
  },
  {
    header: 'Actions',
    hideHeader: true,
    align: 'right',
    cell: ({ id, hostId, network }) =>
      network && (
        <ConfirmAction
          button={{ variant: 'ghost', size: 'sm', 'aria-label': `Unmap ${id}` }}
          title={`Unmap ${id}?`}
          description="No interface of its network can be placed on this host afterwards."
          confirmLabel="Unmap"
          action={unmapNetworkAction.bind(null, hostId, network.id)}
          success="Network unmapped"
        >
          Unmap
        </ConfirmAction>
      ),
  },
];

export function BridgesCard({
  host,
  networks,
}: {
  host: HostWithAgent;
  networks: NetworkChoice[];
}): ReactNode {
  const reported = new Map(host.agent.report?.bridges.map(({ name, taps }) => [name, taps.length]));
  const mapped = new Map(host.mappings.map(({ bridge, network_id }) => [bridge, network_id]));
  const rows = [...new Set([...mapped.keys(), ...reported.keys()])].map((id) => ({
    id,
    hostId: host.id,
    network: networks.find((network) => network.id === mapped.get(id)),
    ports: reported.get(id),
    isOvns: id === host.agent.report?.chassis?.bridge,
  }));
  const map = (
    <PanelButton panel="map" size="sm">
      <Plus />
      Map network
    </PanelButton>
  );
  return (
    <Card title="Bridges" description="Each carries one network" actions={map} flush>
      {rows.length > 0 ? (
        <Table label="Bridges" columns={COLUMNS} rows={rows} />
      ) : (
        <EmptyState title="No bridges">
          No interface can be placed here until its network is mapped to one.
        </EmptyState>
      )}
    </Card>
  );
}
