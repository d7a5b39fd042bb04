import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { AddAddressesPanel } from '@/components/address-groups/add-addresses-panel';
import { AddressesCard } from '@/components/address-groups/addresses-card';
import { RemoveAddressesPanel } from '@/components/address-groups/remove-addresses-panel';
import { GroupPage } from '@/components/objects/group-page';
import { RenamePanel } from '@/components/objects/rename-panel';
import { nameOf } from '@/components/ui/text';
import {
  deleteAddressGroupAction,
  updateAddressGroupAction,
} from '@/lib/panel/actions/address-groups';
import { idOfPage, loadPage, type ObjectPageProps, statusOf } from '@/lib/panel/load-page';
import { getAddressGroup } from '@/lib/resources/address-groups/read';
import { viewAddressGroup } from '@/lib/views/address-groups';
import { viewSharing } from '@/lib/views/sharing';
import { viewUsage } from '@/lib/views/usage';

const kind = 'address_group';

export async function generateMetadata(props: ObjectPageProps): Promise<Metadata> {
  const id = await idOfPage(props);
  return { title: nameOf(await loadPage((read) => getAddressGroup(read, id))) };
}

export default async function AddressGroupPage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const params = await props.searchParams;
  const { group, entries, stored, ...relations } = await loadPage(async (read) => {
    const view = await viewAddressGroup(read, id, params);
    return {
      ...view,
      usage: await viewUsage(read, kind, id),
      sharing: await viewSharing(read, kind, view.group),
    };
  });
  return (
    <GroupPage
      kind={kind}
      group={group}
      {...relations}
      status={await statusOf({ kind, id })}
      deleteAction={deleteAddressGroupAction}
    >
      <AddressesCard group={group} entries={entries} />
      {params.panel === 'add' && <AddAddressesPanel group={group} stored={stored} />}
      {params.panel === 'remove' && <RemoveAddressesPanel group={group} stored={stored} />}
      {params.panel === 'edit' && (
        <RenamePanel
          kind={kind}
          object={group}
          action={updateAddressGroupAction}
          disabledReason={group.denial}
        />
      )}
    </GroupPage>
  );
}
