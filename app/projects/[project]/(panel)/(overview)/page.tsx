import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { LatelyCard } from '@/components/activity/lately-card';
import { AttentionCard } from '@/components/findings/attention-card';
import { EnforcementCard } from '@/components/overview/enforcement-card';
import { Figures } from '@/components/overview/figures';
import { InternetCard } from '@/components/overview/internet-card';
import { RefreshOnChange } from '@/components/overview/refresh-on-change';
import { unenforced } from '@/components/overview/unenforced';
import { QuickSearch } from '@/components/search/quick-search';
import { PageHeader } from '@/components/ui/page-header';
import { listActivity } from '@/lib/activity/read';
import { isOperator } from '@/lib/auth/permissions';
import { gather } from '@/lib/model/deferred';
import { type ListPageProps, loadPage, withStatuses } from '@/lib/panel/load-page';
import { requireActor } from '@/lib/panel/session';
import { viewFirstFindings } from '@/lib/views/findings';
import { viewOverview } from '@/lib/views/overview';

export const metadata: Metadata = { title: 'Overview' };

export default async function OverviewPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const actor = await requireActor();
  const { overview, findings, lately } = await loadPage(async (read) =>
    gather({
      overview: await viewOverview(read, params),
      findings: await viewFirstFindings(read),
      lately: await listActivity(read, { limit: 5 }),
    }),
  );
  const groups = await withStatuses('security_group', overview.groups);
  const interfaces = await withStatuses('interface', overview.interfaces);
  const waiting = unenforced([
    ...groups.map((group) => ({ ...group, kind: 'security_group' as const })),
    ...interfaces.map((row) => ({ ...row, kind: 'interface' as const })),
  ]);

  const scope = isOperator(actor) ? 'every project' : `project ${actor.projectName}`;
  return (
    <>
      <PageHeader
        title="Overview"
        description={`What is open, and what is enforced, in ${scope}.`}
        actions={<QuickSearch />}
      />
      <div className="space-y-5">
        <Figures
          figures={[
            {
              label: 'Interfaces open to the internet',
              value: overview.reachableCount,
              outOf: interfaces.length,
            },
            {
              label: 'With port security off, or in monitor mode',
              value: overview.unfilteredCount,
              tone: 'text-exposure-public',
            },
            { label: 'Not enforced yet', value: waiting.length, tone: 'text-warn' },
          ]}
        />
        <InternetCard openings={overview.openings} />
        <AttentionCard {...findings} />
        <EnforcementCard waiting={waiting} hasInterfaces={interfaces.length > 0} />
        <LatelyCard entries={lately.entries} />
      </div>
      <RefreshOnChange />
    </>
  );
}
