import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { GroupPage } from '@/components/objects/group-page';
import { RenamePanel } from '@/components/objects/rename-panel';
import { AddPortsPanel } from '@/components/port-groups/add-ports-panel';
import { EntriesCard } from '@/components/port-groups/entries-card';
import { RemovePortsPanel } from '@/components/port-groups/remove-ports-panel';
import { nameOf } from '@/components/ui/text';
import { deletePortGroupAction, updatePortGroupAction } from '@/lib/panel/actions/port-groups';
import { idOfPage, loadPage, type ObjectPageProps, statusOf } from '@/lib/panel/load-page';
import { getPortGroup } from '@/lib/resources/port-groups/read';
import { viewPortGroup } from '@/lib/views/port-groups';
import { viewSharing } from '@/lib/views/sharing';
import { viewUsage } from '@/lib/views/usage';

const kind = 'port_group';

export async function generateMetadata(props: ObjectPageProps): Promise<Metadata> {
  const id = await idOfPage(props);
  return { title: nameOf(await loadPage((read) => getPortGroup(read, id))) };
}

export default async function PortGroupPage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const { panel } = await props.searchParams;
  const { group, ...relations } = await loadPage(async (read) => {
    const group = await viewPortGroup(read, id);
    return {
      group,
      usage: await viewUsage(read, kind, id),
      sharing: await viewSharing(read, kind, group),
    };
  });
  return (
    <GroupPage
      kind={kind}
      group={group}
      {...relations}
      status={await statusOf({ kind, id })}
      deleteAction={deletePortGroupAction}
    >
      <EntriesCard group={group} />
      {panel === 'add' && <AddPortsPanel group={group} />}
      {panel === 'remove' && <RemovePortsPanel group={group} />}
      {panel === 'edit' && (
        <RenamePanel
          kind={kind}
          object={group}
          action={updatePortGroupAction}
          disabledReason={group.denial}
        />
      )}
    </GroupPage>
  );
}
