import { Plus, Split } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { CreateClusterPanel } from '@/components/balancers/cluster-panels';
import { ClustersTable } from '@/components/balancers/clusters-table';
import { PanelButton } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { denialReason } from '@/lib/auth/permissions';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { viewClusterChoices, viewClusters } from '@/lib/views/clusters';

export const metadata: Metadata = { title: 'Load balancers' };

export default async function ClustersPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const { panel } = await searchParams;
  const { clusters, choices, actor } = await loadPage(async (read) => ({
    clusters: await viewClusters(read),
    choices: panel === 'new' && (await viewClusterChoices(read)),
    actor: read.actor,
  }));
  const denial = denialReason(actor, 'policy:write');
  return (
    <>
      <PageHeader
        title="Load balancers"
        description="A cluster's load balancers share one backend group, so its nodes need the same few rules however many there are."
        actions={
          <PanelButton panel="new" variant="primary" disabledReason={denial}>
            <Plus /> New cluster
          </PanelButton>
        }
      />
      <div className="overflow-hidden rounded-lg border">
        {clusters.length > 0 ? (
          <ClustersTable clusters={clusters} projectId={actor.projectId} />
        ) : (
          <EmptyState
            icon={<Split />}
            title="No clusters yet"
            action={
              <PanelButton panel="new" disabledReason={denial}>
                Create the first
              </PanelButton>
            }
          >
            A cluster is a network and its nodes. No port opens until it has a load balancer.
          </EmptyState>
        )}
      </div>
      {choices && (
        <CreateClusterPanel choices={choices} projectId={actor.projectId} disabledReason={denial} />
      )}
    </>
  );
}
