import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { AdminHeader } from '@/components/identity/admin-header';
import { CREDENTIAL_COLUMNS, NoCredentials } from '@/components/identity/credentials';
import { ButtonLink } from '@/components/ui/button';
import { DataTable } from '@/components/ui/data-table';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { credentialTable } from '@/lib/views/identity';

export const metadata: Metadata = { title: 'Application credentials' };

export default async function CredentialsPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const page = await loadPage((read) => credentialTable(read, params));
  return (
    <>
      <AdminHeader
        tab="credentials"
        actions={<ButtonLink href="/account?panel=credential">Create your own</ButtonLink>}
      />
      <DataTable
        label="Application credentials"
        columns={CREDENTIAL_COLUMNS}
        page={page}
        filterHint="Filter by name, owner or project"
        empty={<NoCredentials />}
      />
    </>
  );
}
