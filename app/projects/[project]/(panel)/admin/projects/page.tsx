import { Plus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { AdminHeader } from '@/components/identity/admin-header';
import { DisabledBadge } from '@/components/identity/badges';
import { ProjectForm } from '@/components/identity/project-form';
import { PanelButton } from '@/components/ui/button';
import { DataTable } from '@/components/ui/data-table';
import { type Column, NameCell } from '@/components/ui/table';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { type ProjectRow, projectTable } from '@/lib/views/identity';

export const metadata: Metadata = { title: 'Projects' };

const NUMBER = { align: 'right', className: 'tabular-nums' } as const;

const COLUMNS: Column<ProjectRow>[] = [
  {
    header: 'Name',
    sort: 'name',
    cell: ({ id, name, description, enabled }) => (
      <NameCell href={`/admin/projects/${id}`} name={name} description={description}>
        <DisabledBadge enabled={enabled} />
      </NameCell>
    ),
  },
  { ...NUMBER, header: 'Users', cell: (row) => row.users },
  { ...NUMBER, header: 'Security groups', hideBelow: 'sm', cell: (row) => row.groups },
  { ...NUMBER, header: 'Rules', hideBelow: 'sm', cell: (row) => row.rules },
  { ...NUMBER, header: 'Interfaces', cell: (row) => row.interfaces },
];

export default async function ProjectsPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const page = await loadPage((read) => projectTable(read, params));
  return (
    <>
      <AdminHeader
        tab="projects"
        actions={
          <PanelButton panel="new" variant="primary">
            <Plus />
            New project
          </PanelButton>
        }
      />
      <DataTable
        label="Projects"
        columns={COLUMNS}
        page={page}
        filterHint="Filter by name"
        empty={null}
      />
      {params.panel === 'new' && <ProjectForm />}
    </>
  );
}
