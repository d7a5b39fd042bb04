import { Plus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { AdminHeader } from '@/components/identity/admin-header';
import { DisabledBadge } from '@/components/identity/badges';
import { TimeOrNever } from '@/components/identity/time-or-never';
import { signInMethod } from '@/components/identity/user-details';
import { NewUserForm } from '@/components/identity/user-forms';
import { Badge } from '@/components/ui/badge';
import { PanelButton } from '@/components/ui/button';
import { DataTable } from '@/components/ui/data-table';
import { type Column, NameCell } from '@/components/ui/table';
import { listProjects } from '@/lib/identity';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { type UserRow, userTable } from '@/lib/views/identity';

export const metadata: Metadata = { title: 'Users' };

const ROLES_SHOWN = 4;

function HeldRoles({ assignments }: Pick<UserRow, 'assignments'>): ReactNode {
  if (assignments.length === 0) return <span className="text-faint">None</span>;
  if (assignments.some(({ role, project }) => role === 'admin' && project.enabled)) {
    return <Badge tone="warn">Operator</Badge>;
  }
  return (
    <span className="flex flex-wrap gap-1">
      {assignments.slice(0, ROLES_SHOWN).map(({ id, role, project }) => (
        <Badge key={id}>
          {role} in {project.name}
        </Badge>
      ))}
      {assignments.length > ROLES_SHOWN && <Badge>{assignments.length - ROLES_SHOWN} more</Badge>}
    </span>
  );
}

const COLUMNS: Column<UserRow>[] = [
  {
    header: 'Name',
    sort: 'name',
    cell: ({ id, name, email, description, enabled }) => (
      <NameCell href={`/admin/users/${id}`} name={name} description={email || description}>
        <DisabledBadge enabled={enabled} />
      </NameCell>
    ),
  },
  { header: 'Roles', cell: (row) => <HeldRoles assignments={row.assignments} /> },
  { header: 'Signs in with', hideBelow: 'md', className: 'text-muted', cell: signInMethod },
  {
    header: 'Last sign-in',
    sort: 'seen',
    hideBelow: 'sm',
    cell: (row) => <TimeOrNever date={row.last_sign_in_at} />,
  },
];

export default async function UsersPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const page = await loadPage((read) => userTable(read, params));
  return (
    <>
      <AdminHeader
        tab="users"
        actions={
          <PanelButton panel="new" variant="primary">
            <Plus />
            New user
          </PanelButton>
        }
      />
      <DataTable
        label="Users"
        columns={COLUMNS}
        page={page}
        filterHint="Filter by name or email"
        empty={null}
      />
      {params.panel === 'new' && <NewUserForm projects={await loadPage(listProjects)} />}
    </>
  );
}
