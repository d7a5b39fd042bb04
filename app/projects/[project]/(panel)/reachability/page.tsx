import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { MatrixCard } from '@/components/reachability/matrix-card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { FilterInput } from '@/components/ui/table-controls';
import { Tabs } from '@/components/ui/tabs';
import { isServiceError } from '@/lib/model/errors';
import { choiceParam, filterText, firstParam, PAGE_SIZE } from '@/lib/model/table-query';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { familyOf } from '@/lib/policy/rule';
import { viewReachability } from '@/lib/views/reachability';

export const metadata: Metadata = { title: 'Reachability' };

const ETHERTYPES = ['IPv4', 'IPv6'] as const;

export default async function ReachabilityPage({
  searchParams,
}: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const ethertype = choiceParam(params, 'ethertype', ETHERTYPES);
  const q = filterText(firstParam(params, 'q') ?? '');
  const query = {
    family: familyOf(ethertype),
    q,
    from: firstParam(params, 'from'),
    to: firstParam(params, 'to'),
    mostRules: PAGE_SIZE,
  };
  const view = await loadPage((read) => viewReachability(read, query)).catch((error: unknown) => {
    if (isServiceError(error) && error.code === 'LimitExceeded') return error.message;
    throw error;
  });
  return (
    <>
      <PageHeader
        title="Reachability"
        description={
          'What the members of each group can send to the members of another. A packet must pass' +
          " the sender's egress and the receiver's ingress, in any of their groups."
        }
        actions={<FilterInput label="Filter groups: web, db" applied={q} />}
      />
      <Tabs
        label="Address family"
        current={ethertype}
        tabs={ETHERTYPES.map((id) => ({
          id,
          label: id,
          href: `?${new URLSearchParams({ ethertype: id, ...(q && { q }) })}`,
        }))}
      />
      {typeof view === 'string' ? (
        <Notice title="Too large to draw">{view}</Notice>
      ) : (
        <MatrixCard {...view} />
      )}
    </>
  );
}
