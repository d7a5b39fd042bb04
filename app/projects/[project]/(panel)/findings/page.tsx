import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { FindingList, NoFindings } from '@/components/findings/finding-list';
import { Card } from '@/components/ui/card';
import { CardPager } from '@/components/ui/card-pager';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { viewFindings } from '@/lib/views/findings';

export const metadata: Metadata = { title: 'Findings' };

export default async function FindingsPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const { total, kinds, kind, page } = await loadPage((read) => viewFindings(read, params));
  const tabs = kinds
    .filter(({ name, count }) => count > 0 || name === kind)
    .map(({ name, label, count }) => ({ id: name, label, count, href: `/findings?kind=${name}` }));
  return (
    <>
      <PageHeader
        title="Findings"
        description="What is risky, broken or needless in the rules. You see each fix before it is made."
      />
      <Tabs
        label="Kinds of finding"
        current={kind ?? 'all'}
        tabs={[{ id: 'all', label: 'All', count: total, href: '/findings' }, ...tabs]}
      />
      <Card
        title={tabs.find(({ id }) => id === kind)?.label ?? 'All findings'}
        description="Most urgent first"
        flush
      >
        {page.total === 0 ? (
          <NoFindings isFiltered={total > 0} />
        ) : (
          <FindingList findings={page.rows} />
        )}
        <CardPager page={page} />
      </Card>
    </>
  );
}
