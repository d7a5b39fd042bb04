import { clsx } from 'clsx';
import type { ReactNode } from 'react';

import { ObjectLink } from '@/components/links/object-link';
import { DetailsCard } from '@/components/objects/details-card';
import { Card } from '@/components/ui/card';
import { Property } from '@/components/ui/property-list';
import { counted } from '@/components/ui/text';
import type { PortUse } from '@/lib/resources/clusters/ports';
import type { ClusterView } from '@/lib/views/clusters';

import { MODES } from './wording';

export function ClusterDetails({ cluster }: { cluster: ClusterView }): ReactNode {
  const shared = cluster.backend_security_groups.length > 0 ? 'Your own' : 'Generated';
  return (
    <DetailsCard object={cluster} projectName={cluster.projectName}>
      <Property label="Network">
        <ObjectLink kind="network" {...cluster.network} />
      </Property>
      <Property label="Nodes">{cluster.nodes.length}</Property>
      <Property label="Backend group">
        {cluster.enable_backend_security_group ? shared : 'Not shared'}
      </Property>
      <Property label="Port mode">
        {MODES[cluster.backend_port_mode].label}{' '}
        <span className="font-mono">{cluster.backend_traffic_port_ranges}</span>
      </Property>
    </DetailsCard>
  );
}

export function RuleCountCard({ use }: { use: PortUse }): ReactNode {
  const bars = [
    { label: 'Now', count: use.rules, look: 'bg-exposure-group' },
    {
      label: 'With a group per balancer',
      count: use.rules_with_a_group_each,
      look: 'bg-line-strong',
    },
  ];
  const most = Math.max(1, ...bars.map(({ count }) => count));
  return (
    <Card title="Backend rules" description="On the groups of the nodes and pods">
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-center gap-x-5 gap-y-2">
        {bars.map(({ label, count, look }) => (
          <div key={label} className="contents">
            <dt className="text-faint">{label}</dt>
            <dd className="flex items-center gap-2.5 whitespace-nowrap tabular-nums">
              <span
                aria-hidden
                className={clsx('h-2 rounded-xs', look)}
                style={{ width: `${(70 * count) / most}%` }}
              />
              {counted(count, 'rule')}
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
