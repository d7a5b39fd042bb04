import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import type { ListedNetwork } from '@/lib/views/networks';

export function NetworkWarnings({ network }: { network: ListedNetwork }): ReactNode {
  return (
    <>
      {!network.admin_state_up && <Badge tone="warn">Shut down</Badge>}
      {!network.port_security_enabled && <Badge tone="warn">Unfiltered by default</Badge>}
    </>
  );
}
