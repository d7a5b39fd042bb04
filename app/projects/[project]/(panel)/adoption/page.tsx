import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { AcceptPanel } from '@/components/adoption/accept-panel';
import { AdoptPanel } from '@/components/adoption/adopt-panel';
import { AdoptedTable } from '@/components/adoption/adopted-table';
import { UnmanagedTable } from '@/components/adoption/unmanaged-table';
import { RefreshOnChange } from '@/components/overview/refresh-on-change';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { choiceParam } from '@/lib/model/table-query';
import { type ListPageProps, loadPage, withStatuses } from '@/lib/panel/load-page';
import { currentRuntime } from '@/lib/runtime';
import { viewAdoptionPage } from '@/lib/views/adoption';

export const metadata: Metadata = { title: 'Adoption' };

export default async function AdoptionPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const tab = choiceParam(params, 'tab', ['unmanaged', 'adopted']);
  const ovn = await currentRuntime().enforcement.foreignPorts();
  const { unmanaged, adopted, unseen, adopting, accepting } = await loadPage((read) =>
    viewAdoptionPage(read, ovn, params),
  );
  const tabs = [
    { id: 'unmanaged', label: 'Unmanaged', count: unmanaged.total },
    { id: 'adopted', label: 'Adopted', count: adopted.total },
  ];
  return (
    <>
      <PageHeader
        title="Adoption"
        description="Filter the guests that libvirt, Incus or a script has already plugged in. Their switches and ports stay their owners'."
      />
      <Tabs label="Ports" tabs={tabs} current={tab} />
      <div className="space-y-5">
        {unseen.length > 0 && (
          <Notice tone="warn" title="Some ports cannot be seen">
            {unseen.join(' ')}
          </Notice>
        )}
        {tab === 'unmanaged' ? (
          <UnmanagedTable page={unmanaged} />
        ) : (
          <AdoptedTable
            page={{ ...adopted, rows: await withStatuses('interface', adopted.rows) }}
          />
        )}
      </div>
      {adopting && <AdoptPanel {...adopting} />}
      {accepting && <AcceptPanel {...accepting} />}
      {/* What is being agreed to must not change under the reader's eyes. */}
      {!adopting && !accepting && <RefreshOnChange />}
    </>
  );
}
