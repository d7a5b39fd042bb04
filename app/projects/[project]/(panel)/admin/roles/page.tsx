import { Plus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { AdminHeader } from '@/components/identity/admin-header';
import { ASSIGNMENT_COLUMNS } from '@/components/identity/assignments';
import { RoleBadge } from '@/components/identity/badges';
import { GrantRoleForm } from '@/components/identity/grant-role-form';
import { PanelButton } from '@/components/ui/button';
import { DataTable } from '@/components/ui/data-table';
import { ROLES } from '@/lib/auth/permissions';
import { ROLE_SUMMARIES } from '@/lib/auth/roles';
import { listProjects, listUsers } from '@/lib/identity';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { assignmentTable } from '@/lib/views/identity';

export const metadata: Metadata = { title: 'Roles' };

export default async function RolesPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const page = await loadPage((read) => assignmentTable(read, params));
  return (
    <>
      <AdminHeader
        tab="roles"
        actions={
          <PanelButton panel="grant" variant="primary">
            <Plus />
            Grant role
          </PanelButton>
        }
      />
      <dl className="mb-5 grid gap-3 sm:grid-cols-3">
        {ROLES.map((role) => (
          <div key={role} className="rounded-lg border px-4 py-3">
            <dt>
              <RoleBadge role={role} />
            </dt>
            <dd className="mt-1.5 text-muted">{ROLE_SUMMARIES[role]}.</dd>
          </div>
        ))}
      </dl>
      <DataTable
        label="Role assignments"
        columns={ASSIGNMENT_COLUMNS}
        page={page}
        filterHint="Filter by user, project or role"
        empty={null}
      />
      {params.panel === 'grant' && (
        <GrantRoleForm users={await loadPage(listUsers)} projects={await loadPage(listProjects)} />
      )}
    </>
  );
}
