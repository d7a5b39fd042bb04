import { Network, Pencil, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { TagList } from '@/components/tags/tag-list';
import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { type Column, Table } from '@/components/ui/table';
import { deleteSubnetAction } from '@/lib/panel/actions/networks';
import type { NetworkRow, SubnetRow } from '@/lib/views/networks';

const NONE = <span className="font-sans text-faint">None</span>;

const COLUMNS: Column<SubnetRow>[] = [
  {
    header: 'Prefix',
    cell: ({ cidr, name, tags }) => (
      <>
        <p className="font-mono font-medium">{cidr}</p>
        <p className="text-xs wrap-anywhere text-faint">
          {name} <TagList tags={tags} limit={2} />
        </p>
      </>
    ),
  },
  {
    header: 'Gateway',
    hideBelow: 'sm',
    className: 'font-mono',
    cell: ({ gateway_ip }) => gateway_ip ?? NONE,
  },
  {
    header: 'Pools',
    hideBelow: 'md',
    className: 'font-mono text-xs text-muted',
    cell: ({ allocation_pools: pools }) =>
      pools.length === 0
        ? NONE
        : pools.map(({ start, end }) => <p key={start}>{`${start}-${end}`}</p>),
  },
  { header: 'DHCP', hideBelow: 'sm', cell: dhcpOf },
  {
    header: 'In use',
    align: 'right',
    className: 'tabular-nums',
    cell: ({ addressesInUse }) => addressesInUse,
  },
];

function dhcpOf({ enable_dhcp, ip_version }: SubnetRow): ReactNode {
  if (!enable_dhcp) return 'Off';
  return ip_version === 4 ? (
    'On'
  ) : (
    <span className="whitespace-nowrap text-faint">Not on IPv6</span>
  );
}

export function SubnetsCard({ network }: { network: NetworkRow }): ReactNode {
  const actions: Column<SubnetRow> = {
    header: 'Actions',
    hideHeader: true,
    className: 'w-0',
    cell: (subnet) => <SubnetActions subnet={subnet} disabledReason={network.denial} />,
  };
  const add = (
    <PanelButton panel="new-subnet" size="sm" variant="primary" disabledReason={network.denial}>
      <Plus /> Add subnet
    </PanelButton>
  );
  return (
    <Card title="Subnets" actions={add} flush>
      {network.subnets.length === 0 ? (
        <EmptyState icon={<Network />} title="No subnets">
          Interfaces on this network get no address until it has a subnet.
        </EmptyState>
      ) : (
        <Table label="Subnets" columns={[...COLUMNS, actions]} rows={network.subnets} />
      )}
    </Card>
  );
}

function SubnetActions({
  subnet,
  disabledReason,
}: {
  subnet: SubnetRow;
  disabledReason?: string;
}): ReactNode {
  const { id, cidr, revision_number: revision } = subnet;
  const look = { variant: 'ghost', size: 'icon-sm', disabledReason } as const;
  return (
    <div className="flex gap-1">
      <PanelButton panel="subnet" item={id} aria-label={`Edit ${cidr}`} {...look}>
        <Pencil />
      </PanelButton>
      <ConfirmAction
        title={`Delete subnet ${cidr}?`}
        description="This cannot be undone. It is refused while an interface has an address in the subnet."
        confirmLabel="Delete subnet"
        action={deleteSubnetAction.bind(null, { id, revision })}
        success="Subnet deleted"
        button={{ ...look, 'aria-label': `Delete ${cidr}` }}
      >
        <Trash2 />
      </ConfirmAction>
    </div>
  );
}
