import { Check, Eye, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { VERDICT_LABELS } from '@/lib/formats/traffic-wording';
import type { TrafficVerdict } from '@/lib/policy/traffic/conversation';

export const VERDICT_LOOKS = {
  allowed: { tone: 'ok', Icon: Check, colour: 'text-ok' },
  dropped: { tone: 'danger', Icon: X, colour: 'text-danger' },
  would_drop: { tone: 'warn', Icon: Eye, colour: 'text-warn' },
} as const;

export function VerdictBadge({ verdict }: { verdict: TrafficVerdict }): ReactNode {
  const { tone, Icon } = VERDICT_LOOKS[verdict];
  return (
    <Badge tone={tone}>
      <Icon /> {VERDICT_LABELS[verdict]}
    </Badge>
  );
}
