import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ActivityLog } from '@/components/activity/activity-log';
import { EntryPanel } from '@/components/activity/entry-panel';
import { RefreshOnChange } from '@/components/overview/refresh-on-change';
import { PageHeader } from '@/components/ui/page-header';
import { CHANGES_PER_PAGE } from '@/lib/activity/read';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { viewActivity, viewEntry } from '@/lib/views/activity';

export const metadata: Metadata = { title: 'Activity' };

export default async function ActivityPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const activity = await loadPage((read) => viewActivity(read, params));
  const isOpen = params.panel === 'entry';
  const open = isOpen ? await loadPage((read) => viewEntry(read, params)) : undefined;
  return (
    <>
      <PageHeader title="Activity" description="Who changed what, and what it opened or closed." />
      <ActivityLog {...activity} />
      {isOpen && <EntryPanel open={open} pageSize={CHANGES_PER_PAGE} />}
      <RefreshOnChange />
    </>
  );
}
