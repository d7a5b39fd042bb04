import { FileUp, Plus, Settings2, Trash2 } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ApplyPanel } from '@/components/balancers/apply-panel';
import { BalancerPanel } from '@/components/balancers/balancer-panel';
import { ClusterSettingsPanel } from '@/components/balancers/cluster-panels';
import { ClusterDetails, RuleCountCard } from '@/components/balancers/cluster-summary';
import { NeededPortsCard } from '@/components/balancers/needed-ports-card';
import { PathCard } from '@/components/balancers/path-card';
import { PortUseCard } from '@/components/balancers/port-use-card';
import { ConfirmAction } from '@/components/form/confirm-action';
import { CLUSTERS_PATH } from '@/components/links/balancer-links';
import { PanelButton } from '@/components/ui/button';
import { WithAside } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { choiceParam } from '@/lib/model/table-query';
import { deleteClusterAction } from '@/lib/panel/actions/load-balancers';
import { idOfPage, loadPage, type ObjectPageProps } from '@/lib/panel/load-page';
import { getCluster } from '@/lib/resources/clusters/read';
import {
  viewBackendMap,
  viewBalancers,
  viewNeededPorts,
  viewTargetGroups,
} from '@/lib/views/balancers';
import { viewCluster, viewClusterChoices } from '@/lib/views/clusters';

export async function generateMetadata(props: ObjectPageProps): Promise<Metadata> {
  const id = await idOfPage(props);
  return { title: (await loadPage((read) => getCluster(read, id))).name };
}

export default async function ClusterPage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const params = await props.searchParams;
  const tab = choiceParam(params, 'tab', ['balancers', 'ports']);
  const { cluster, map, paths, ports, choices } = await loadPage(async (read) => {
    const cluster = await viewCluster(read, id);
    const hasForm = params.panel === 'edit' || params.panel === 'new-balancer';
    return {
      cluster,
      map: await viewBackendMap(read, cluster),
      paths: tab === 'balancers' && {
        page: await viewBalancers(read, cluster, params),
        targets: await viewTargetGroups(read, cluster),
      },
      ports: tab === 'ports' && (await viewNeededPorts(read, cluster, params)),
      choices: hasForm && (await viewClusterChoices(read, cluster)),
    };
  });

  const disabledReason = cluster.denial;
  const actions = (
    <>
      <PanelButton panel="edit" disabledReason={disabledReason}>
        <Settings2 /> Settings
      </PanelButton>
      <ConfirmAction
        title={`Delete ${cluster.name}?`}
        description="Its load balancers go with it, with their interfaces and all managed groups and rules. The nodes and your own rules stay."
        confirmLabel="Delete cluster"
        action={deleteClusterAction.bind(null, { id, revision: cluster.revision_number })}
        previewed
        success="Cluster deleted"
        thenGoTo={CLUSTERS_PATH}
        button={{ disabledReason }}
      >
        <Trash2 /> Delete
      </ConfirmAction>
      <PanelButton panel="apply" disabledReason={disabledReason}>
        <FileUp /> Apply manifests
      </PanelButton>
      <PanelButton panel="new-balancer" variant="primary" disabledReason={disabledReason}>
        <Plus /> New load balancer
      </PanelButton>
    </>
  );
  const tabs = [
    { id: 'balancers', label: 'Load balancers', count: cluster.balancerCount },
    { id: 'ports', label: 'Who needs each port' },
  ];
  return (
    <>
      <PageHeader
        parent={{ href: CLUSTERS_PATH, label: 'Load balancers' }}
        title={cluster.name}
        description={cluster.description}
        actions={actions}
      />
      <Tabs label="Cluster" tabs={tabs} current={tab} />
      <div className="space-y-5">
        {paths && <PathCard cluster={cluster} {...paths} />}
        {ports && <NeededPortsCard page={ports} />}
        <WithAside aside={<ClusterDetails cluster={cluster} />}>
          <PortUseCard cluster={cluster} map={map} />
          <RuleCountCard use={cluster.use} />
        </WithAside>
      </div>
      {params.panel === 'apply' && <ApplyPanel cluster={cluster} />}
      {params.panel === 'edit' && choices && (
        <ClusterSettingsPanel cluster={cluster} choices={choices} />
      )}
      {params.panel === 'new-balancer' && choices && (
        <BalancerPanel cluster={cluster} groups={choices.groups} />
      )}
    </>
  );
}
