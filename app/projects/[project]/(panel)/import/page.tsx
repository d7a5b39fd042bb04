import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ExportCard } from '@/components/import/export-card';
import { Importer } from '@/components/import/importer';
import { WithAside } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { loadPage } from '@/lib/panel/load-page';
import { viewImport } from '@/lib/views/import';

export const metadata: Metadata = { title: 'Import and export' };

export default async function ImportPage(): Promise<ReactNode> {
  const { mostBytes, isOperator, projects } = await loadPage(viewImport);
  return (
    <>
      <PageHeader
        title="Import and export"
        description="Bring security groups from OpenStack, AWS or a spreadsheet. You see what would change before anything does."
      />
      <WithAside aside={<ExportCard withPolicies={isOperator} />}>
        <Importer mostBytes={mostBytes} projects={projects} />
      </WithAside>
    </>
  );
}
