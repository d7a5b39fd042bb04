import { Split } from 'lucide-react';
import type { ReactNode } from 'react';

import { Card } from '@/components/ui/card';
import { CardPager } from '@/components/ui/card-pager';
import { EmptyState } from '@/components/ui/empty-state';
import { FilterInput } from '@/components/ui/table-controls';
import type { TablePage } from '@/lib/model/table-query';
import type { Named } from '@/lib/resources/clusters/schema';
import type { BalancerRow } from '@/lib/views/balancers';
import type { ClusterView } from '@/lib/views/clusters';

import { PathPicture } from './path-picture';

const FILTER_FROM = 10;

interface PathCardProps {
  cluster: ClusterView;
  page: TablePage<BalancerRow>;
  targets: readonly Named[];
}

export function PathCard({ cluster, page, targets }: PathCardProps): ReactNode {
  const { total, query, rows } = page;
  return (
    <Card
      title="Path of a request"
      description="From the client, through each load balancer, to the nodes"
      flush
    >
      {(total >= FILTER_FROM || query.q !== '') && (
        <div className="border-b px-4 py-2">
          <FilterInput label="Filter by name" applied={query.q} />
        </div>
      )}
      {total > 0 && <PathPicture cluster={cluster} balancers={rows} targets={targets} />}
      {total === 0 && query.q !== '' && (
        <EmptyState title="Nothing matches">No load balancer matches “{query.q}”.</EmptyState>
      )}
      {cluster.balancerCount === 0 && (
        <EmptyState icon={<Split />} title="No load balancers">
          Add one, or apply Kubernetes manifests. Until then the nodes admit only what their other
          rules allow.
        </EmptyState>
      )}
      <CardPager page={page} />
    </Card>
  );
}
