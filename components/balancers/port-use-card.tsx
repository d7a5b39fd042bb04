import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { counted } from '@/components/ui/text';
import { updateClusterAction } from '@/lib/panel/actions/load-balancers';
import type { BackendMap } from '@/lib/views/balancers';
import type { ClusterView } from '@/lib/views/clusters';

import { PortUseMap } from './port-use-map';
import { MODES, neededAgainstOpen } from './wording';

export function PortUseCard({
  cluster,
  map,
}: {
  cluster: ClusterView;
  map: BackendMap;
}): ReactNode {
  const { id, revision_number: revision, use, backend_port_mode: mode } = cluster;
  const extra = use.open - use.needed;
  return (
    <Card title="Backend ports" description={neededAgainstOpen(use)} flush>
      {map.coverage.rows.length > 0 ? (
        <PortUseMap {...map} />
      ) : (
        <EmptyState title="No backend rules">This cluster opens no port on its nodes.</EmptyState>
      )}
      {extra > 0 && (
        <div className="border-t p-4">
          <Notice tone="warn" title={`Load balancers can reach ${counted(extra, 'extra port')}`}>
            <div className="flex flex-wrap items-center justify-between gap-2">
              <p>
                The mode is {mode}. Exact opens {MODES.exact.hint.toLowerCase()}
              </p>
              <ConfirmAction
                title="Open only the ports in use?"
                description="There is still one rule for each source and protocol, and it follows the load balancers."
                confirmLabel="Switch to exact"
                action={updateClusterAction.bind(
                  null,
                  { id, revision },
                  { backend_port_mode: 'exact' },
                )}
                previewed
                danger={false}
                success="Backend ports are now exact"
                button={{ size: 'sm', disabledReason: cluster.denial }}
              >
                Switch to exact…
              </ConfirmAction>
            </div>
          </Notice>
        </div>
      )}
    </Card>
  );
}
