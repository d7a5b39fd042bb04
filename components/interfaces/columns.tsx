import type { ReactNode } from 'react';

import { ObjectLink } from '@/components/links/object-link';
import { Badge } from '@/components/ui/badge';
import type { Column } from '@/components/ui/table';
import type { InterfaceRow } from '@/lib/views/interfaces';

export const ADDRESSES_COLUMN: Column<InterfaceRow> = { header: 'Addresses', cell: addressesOf };

export const GROUPS_COLUMN: Column<InterfaceRow> = {
  header: 'Security groups',
  hideBelow: 'md',
  cell: (row) => <GroupLinks {...row} />,
};

export function GroupLinks({ groups, isFiltered, isMonitored }: InterfaceRow): ReactNode {
  if (!isFiltered) return <Badge tone="public">Port security off</Badge>;
  if (groups.length === 0 && !isMonitored) return <span className="text-faint">None</span>;
  return (
    <span className="flex flex-wrap gap-x-3 gap-y-1">
      {groups.map((group) => (
        <ObjectLink key={group.id} kind="security_group" {...group} />
      ))}
      {isMonitored && <Badge tone="public">Monitor mode</Badge>}
    </span>
  );
}

function addressesOf({ addresses }: InterfaceRow): ReactNode {
  if (addresses.length === 0) return <span className="text-faint">None</span>;
  return addresses.map((address) => (
    <span key={address} className="block min-w-24 font-mono wrap-anywhere">
      {address}
    </span>
  ));
}
