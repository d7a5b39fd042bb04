import { Biohazard } from 'lucide-react';
import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';

export function QuarantineMark({ isQuarantined }: { isQuarantined: boolean }): ReactNode {
  if (!isQuarantined) return null;
  return (
    <Badge tone="danger">
      <Biohazard /> Quarantined
    </Badge>
  );
}
