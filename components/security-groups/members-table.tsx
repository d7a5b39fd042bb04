import { EthernetPort } from 'lucide-react';
import type { ReactNode } from 'react';

import { ADDRESSES_COLUMN, GROUPS_COLUMN } from '@/components/interfaces/columns';
import { hrefOf } from '@/components/links/object-link';
import { QuarantineMark } from '@/components/quarantine/quarantine-mark';
import { StatusBadge } from '@/components/status/status-badge';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { DataTable } from '@/components/ui/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { type Column, NameCell } from '@/components/ui/table';
import { counted, nameOf } from '@/components/ui/text';
import type { Status } from '@/lib/backends/types';
import type { InterfaceRow } from '@/lib/views/interfaces';
import type { Listing } from '@/lib/views/listing';

type Member = InterfaceRow & { status: Status | undefined };

interface MembersTableProps {
  members: Listing<Member>;
  /** With those in other projects, which are only counted. */
  memberCount: number;
}

export function MembersTable({ members, memberCount }: MembersTableProps): ReactNode {
  const elsewhere = memberCount - (members.scopes[0]?.count ?? 0);
  const columns: Column<Member>[] = [
    {
      header: 'Name',
      sort: 'name',
      cell: (row) => (
        <NameCell href={hrefOf('interface', row.id)} name={nameOf(row)}>
          {row.project_id !== members.projectId && <Badge>{row.projectName}</Badge>}
          <QuarantineMark {...row} />
        </NameCell>
      ),
    },
    ADDRESSES_COLUMN,
    GROUPS_COLUMN,
    {
      header: 'Status',
      className: 'w-0',
      cell: ({ id, status }) => (
        <StatusBadge subject={{ kind: 'interface', id }} initial={status} />
      ),
    },
  ];
  const empty = (
    <EmptyState
      icon={<EthernetPort />}
      title="No members in this project"
      action={<ButtonLink href="/interfaces">Choose an interface</ButtonLink>}
    >
      The rules apply to an interface once it is in the group.
    </EmptyState>
  );
  return (
    <>
      {elsewhere > 0 && (
        <Notice>Also in this group: {counted(elsewhere, 'interface')} of other projects.</Notice>
      )}
      <DataTable
        label="Members"
        columns={columns}
        page={members}
        filterHint="Filter by name or address"
        empty={empty}
      />
    </>
  );
}
