import { Pencil, Trash2 } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { BalancerDetails } from '@/components/balancers/balancer-details';
import { BalancerPanel } from '@/components/balancers/balancer-panel';
import { NeededPortsCard } from '@/components/balancers/needed-ports-card';
import { PathPicture } from '@/components/balancers/path-picture';
import { ConfirmAction } from '@/components/form/confirm-action';
import { clusterHref } from '@/components/links/balancer-links';
import { StatusBadge } from '@/components/status/status-badge';
import { PanelButton } from '@/components/ui/button';
import { Card, WithAside } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { deleteBalancerAction } from '@/lib/panel/actions/load-balancers';
import { idOfPage, type ListPageProps, loadPage, statusOf } from '@/lib/panel/load-page';
import { findBalancer, getCluster } from '@/lib/resources/clusters/read';
import { viewBalancer, viewNeededPorts, viewTargetGroups } from '@/lib/views/balancers';
import { viewCluster, viewClusterChoices } from '@/lib/views/clusters';

interface BalancerPageProps extends ListPageProps {
  params: Promise<{ id: string; balancer: string }>;
}

const FROM_MANIFESTS = 'This comes from manifests. Change those, and apply them again.';
const WHAT_GOES = 'Its interface and its generated frontend group go with it.';
const COMES_BACK = 'Applying its manifests again would bring it back, on a new interface.';

export async function generateMetadata(props: BalancerPageProps): Promise<Metadata> {
  const [id, { balancer }] = [await idOfPage(props), await props.params];
  const { name } = await loadPage(async (read) =>
    findBalancer(read, await getCluster(read, id), balancer),
  );
  return { title: name };
}

export default async function BalancerPage(props: BalancerPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const params = await props.searchParams;
  const { cluster, balancer, targets, ports, choices } = await loadPage(async (read) => {
    const cluster = await viewCluster(read, id);
    const balancer = await viewBalancer(read, cluster, (await props.params).balancer);
    return {
      cluster,
      balancer,
      targets: await viewTargetGroups(read, cluster, balancer.stack),
      ports: await viewNeededPorts(read, cluster, params, balancer.stack),
      choices: params.panel === 'edit' && (await viewClusterChoices(read, cluster)),
    };
  });

  const subject = { kind: 'interface', id: balancer.interface_id } as const;
  const actions = (
    <>
      <PanelButton
        panel="edit"
        disabledReason={cluster.denial ?? (balancer.form ? undefined : FROM_MANIFESTS)}
      >
        <Pencil /> Edit
      </PanelButton>
      <ConfirmAction
        title={`Delete ${balancer.name}?`}
        description={balancer.form ? WHAT_GOES : `${WHAT_GOES} ${COMES_BACK}`}
        confirmLabel="Delete load balancer"
        action={deleteBalancerAction.bind(null, { id }, balancer.id)}
        previewed
        success="Load balancer deleted"
        thenGoTo={clusterHref(id)}
        button={{ disabledReason: cluster.denial }}
      >
        <Trash2 /> Delete
      </ConfirmAction>
    </>
  );
  return (
    <>
      <PageHeader
        parent={{ href: clusterHref(id), label: cluster.name }}
        title={balancer.name}
        badges={<StatusBadge subject={subject} initial={await statusOf(subject)} />}
        actions={actions}
      />
      <div className="space-y-5">
        <Card title="Path of a request" flush>
          <PathPicture cluster={cluster} balancers={[balancer]} targets={targets} />
        </Card>
        <WithAside aside={<BalancerDetails balancer={balancer} />}>
          <NeededPortsCard page={ports} />
          <Notice title="The load balancer must proxy">
            The backend rules admit the addresses of its own interface. Run a proxy there, such as
            HAProxy. Packets that keep the client’s address, as with OVN’s load balancers, are
            dropped.
          </Notice>
        </WithAside>
      </div>
      {choices && balancer.form && (
        <BalancerPanel cluster={cluster} groups={choices.groups} balancer={balancer} />
      )}
    </>
  );
}
