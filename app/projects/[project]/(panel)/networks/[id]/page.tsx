import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { InterfacesCard } from '@/components/networks/interfaces-card';
import { EditNetworkPanel } from '@/components/networks/network-panels';
import { NetworkWarnings } from '@/components/networks/network-warnings';
import { SubnetPanel } from '@/components/networks/subnet-panel';
import { SubnetsCard } from '@/components/networks/subnets-card';
import { DetailsCard } from '@/components/objects/details-card';
import { ObjectHeader } from '@/components/objects/object-header';
import { SharingCard } from '@/components/sharing/sharing-card';
import { TagsCard } from '@/components/tags/tags-card';
import { WithAside } from '@/components/ui/card';
import { Property } from '@/components/ui/property-list';
import { nameOf } from '@/components/ui/text';
import { deleteNetworkAction } from '@/lib/panel/actions/networks';
import {
  idOfPage,
  loadPage,
  type ObjectPageProps,
  statusOf,
  withStatuses,
} from '@/lib/panel/load-page';
import { getNetwork } from '@/lib/resources/networks/read';
import { viewNetwork } from '@/lib/views/networks';
import { viewSharing } from '@/lib/views/sharing';

const kind = 'network';

export async function generateMetadata(props: ObjectPageProps): Promise<Metadata> {
  const id = await idOfPage(props);
  return { title: nameOf(await loadPage((read) => getNetwork(read, id))) };
}

export default async function NetworkPage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const params = await props.searchParams;
  const { network, interfaces, sharing } = await loadPage(async (read) => {
    const view = await viewNetwork(read, id, params);
    return { ...view, sharing: await viewSharing(read, kind, view.network) };
  });
  const subnet = network.subnets.find((candidate) => candidate.id === params.item);

  const aside = (
    <>
      <DetailsCard object={network} projectName={network.projectName}>
        <Property label="Port security">
          {network.port_security_enabled ? 'On' : 'Off'} by default
        </Property>
        <Property label="MTU">{network.mtu}</Property>
        {network.segment && <Property label="Segment">{network.segment}</Property>}
        {network.vlan_transparent && <Property label="VLAN tags">Carried</Property>}
      </DetailsCard>
      <SharingCard
        object={{ kind, id, name: network.name }}
        sharing={sharing}
        disabledReason={network.denial}
      />
      <TagsCard
        subject={{ kind, id }}
        tags={network.tags}
        revision={network.revision_number}
        disabledReason={network.denial}
      />
    </>
  );
  return (
    <>
      <ObjectHeader
        kind={kind}
        object={network}
        status={await statusOf({ kind, id })}
        badges={<NetworkWarnings network={network} />}
        deleteAction={deleteNetworkAction}
        deleteEffect="This cannot be undone, and its subnets go with it. It is refused while any interface is attached."
      />
      <WithAside aside={aside}>
        <SubnetsCard network={network} />
        <InterfacesCard
          page={{ ...interfaces, rows: await withStatuses('interface', interfaces.rows) }}
        />
      </WithAside>
      {params.panel === 'edit' && <EditNetworkPanel network={network} />}
      {params.panel === 'new-subnet' && <SubnetPanel network={network} />}
      {params.panel === 'subnet' && subnet && (
        <SubnetPanel key={subnet.id} network={network} subnet={subnet} />
      )}
    </>
  );
}
