import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import type { Role } from '@/lib/auth/permissions';

export function RoleBadge({ role }: { role: Role }): ReactNode {
  return <Badge tone={role === 'admin' ? 'warn' : 'neutral'}>{role}</Badge>;
}

export function DisabledBadge({ enabled }: { enabled: boolean }): ReactNode {
  return enabled ? null : <Badge tone="danger">Disabled</Badge>;
}
