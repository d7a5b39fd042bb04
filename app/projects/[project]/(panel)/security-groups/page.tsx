import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ObjectList } from '@/components/objects/object-list';
import { CreateGroupPanel } from '@/components/security-groups/group-panels';
import { Badge } from '@/components/ui/badge';
import type { Column } from '@/components/ui/table';
import { counted } from '@/components/ui/text';
import { type ListPageProps, loadPage, withStatuses } from '@/lib/panel/load-page';
import { type GroupView, viewSecurityGroups } from '@/lib/views/security-groups';

export const metadata: Metadata = { title: 'Security groups' };

const COLUMNS: Column<GroupView>[] = [
  {
    header: 'Rules',
    cell: ({ ruleCount, stateful }) => (
      <div className="flex flex-wrap gap-x-2 whitespace-nowrap">
        {counted(ruleCount, 'rule')} {!stateful && <Badge>Stateless</Badge>}
      </div>
    ),
  },
  {
    header: 'Members',
    hideBelow: 'sm',
    className: 'whitespace-nowrap',
    cell: ({ memberCount }) =>
      memberCount > 0 ? (
        counted(memberCount, 'interface')
      ) : (
        <span className="text-faint">None</span>
      ),
  },
];

export default async function SecurityGroupsPage({
  searchParams,
}: ListPageProps): Promise<ReactNode> {
  const params = await searchParams;
  const listing = await loadPage((read) => viewSecurityGroups(read, params));
  return (
    <>
      <ObjectList
        kind="security_group"
        description="Rules that allow traffic to and from a set of interfaces. All else is dropped."
        listing={{ ...listing, rows: await withStatuses('security_group', listing.rows) }}
        columns={COLUMNS}
        filterHint="Filter by name, tag or port"
        whenEmpty="An interface in no security group can neither send nor receive."
      />
      {params.panel === 'new' && (
        <CreateGroupPanel projectId={listing.projectId} disabledReason={listing.createDenial} />
      )}
    </>
  );
}
