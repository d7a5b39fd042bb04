import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import type { HostWithAgent } from '@/lib/views/hosts';

const LOOKS = {
  live: { label: 'Live', tone: 'ok' },
  silent: { label: 'Silent', tone: 'danger' },
  never_connected: { label: 'Never connected', tone: 'warn' },
} as const;

export function AgentBadge({ agent }: Pick<HostWithAgent, 'agent'>): ReactNode {
  const { label, tone } = LOOKS[agent.state];
  return <Badge tone={tone}>{label}</Badge>;
}
