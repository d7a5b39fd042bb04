import type { ReactNode } from 'react';

import { clusterHref } from '@/components/links/balancer-links';
import { ObjectLink } from '@/components/links/object-link';
import { Badge } from '@/components/ui/badge';
import { type Column, NameCell, Table } from '@/components/ui/table';
import type { ClusterView } from '@/lib/views/clusters';

import { neededAgainstOpen } from './wording';

interface ClustersTableProps {
  clusters: readonly ClusterView[];
  /** The viewer's. An operator also sees other projects' clusters. */
  projectId: string;
}

export function ClustersTable({ clusters, projectId }: ClustersTableProps): ReactNode {
  const figure = { className: 'tabular-nums', hideBelow: 'md' } as const;
  const columns: Column<ClusterView>[] = [
    {
      header: 'Cluster',
      cell: ({ id, name, description, project_id, projectName }) => (
        <NameCell href={clusterHref(id)} name={name} description={description}>
          {project_id !== projectId && <Badge>{projectName}</Badge>}
        </NameCell>
      ),
    },
    {
      header: 'Network',
      hideBelow: 'lg',
      cell: ({ network }) => <ObjectLink kind="network" {...network} />,
    },
    { header: 'Nodes', ...figure, cell: ({ nodes }) => nodes.length },
    { header: 'Load balancers', ...figure, cell: ({ balancerCount }) => balancerCount },
    { header: 'Backend rules', ...figure, cell: ({ use }) => use.rules },
    {
      header: 'Backend ports',
      cell: ({ use }) => (
        <Badge tone={use.open > use.needed ? 'warn' : 'neutral'}>{neededAgainstOpen(use)}</Badge>
      ),
    },
  ];
  return <Table label="Clusters" columns={columns} rows={clusters} />;
}
