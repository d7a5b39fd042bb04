import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';

export const CLUSTERS_PATH = '/load-balancers';

export function clusterHref(id: string): string {
  return `${CLUSTERS_PATH}/${encodeURIComponent(id)}`;
}

export function ClusterLink({ id, name }: { id: string; name: string }): ReactNode {
  return (
    <Link href={clusterHref(id)} className="link wrap-anywhere">
      {name}
    </Link>
  );
}

/** Marks an object as read-only, and leads to its owner. Without an id it shows nothing. */
export function ManagedBadge({ clusterId }: { clusterId: string | null | undefined }): ReactNode {
  if (!clusterId) return null;
  return (
    <Link href={clusterHref(clusterId)} className="rounded-sm hover:underline">
      <Badge>
        <Lock /> Managed by a cluster
      </Badge>
    </Link>
  );
}

export function balancerHref(clusterId: string, id: string): string {
  return `${clusterHref(clusterId)}/${encodeURIComponent(id)}`;
}
