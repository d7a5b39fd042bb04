import type { ComponentProps, ReactNode } from 'react';

import { SharingCard } from '@/components/sharing/sharing-card';
import { TagsCard } from '@/components/tags/tags-card';
import { Badge } from '@/components/ui/badge';
import { WithAside } from '@/components/ui/card';
import { UsedByCard } from '@/components/used-by/used-by-card';
import type { Status } from '@/lib/backends/types';
import type { Sharing } from '@/lib/views/sharing';
import type { GroupSummary } from '@/lib/views/summary';
import type { Usage } from '@/lib/views/usage';

import { DetailsCard } from './details-card';
import { ObjectHeader } from './object-header';

interface GroupPageProps extends Pick<ComponentProps<typeof ObjectHeader>, 'deleteAction'> {
  kind: 'port_group' | 'address_group';
  group: GroupSummary;
  status: Status | undefined;
  usage: Usage;
  sharing: Sharing;
  /** The group's contents. */
  children: ReactNode;
}

/** The page of a port group or an address group, which differ only in what they hold. */
export function GroupPage({
  kind,
  group,
  status,
  usage,
  sharing,
  deleteAction,
  children,
}: GroupPageProps): ReactNode {
  const { id, name, denial } = group;
  const aside = (
    <>
      <DetailsCard object={group} projectName={group.projectName} />
      <SharingCard object={{ kind, id, name }} sharing={sharing} disabledReason={denial} />
      <TagsCard
        subject={{ kind, id }}
        tags={group.tags}
        revision={group.revision_number}
        disabledReason={denial}
      />
    </>
  );
  return (
    <>
      <ObjectHeader
        kind={kind}
        object={group}
        status={status}
        badges={group.isShared && <Badge>{sharing.sharedBy ? 'Shared with you' : 'Shared'}</Badge>}
        deleteAction={deleteAction}
        deleteEffect="This cannot be undone, and its shares go with it. No traffic changes: it is refused while any rule uses the group."
      />
      <WithAside aside={aside}>
        {children}
        <UsedByCard usage={usage} />
      </WithAside>
    </>
  );
}
