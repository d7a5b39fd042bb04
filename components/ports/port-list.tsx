import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import { formatRange, formatRanges, type PortRange } from '@/lib/policy/port-set';
import type { PortProtocol } from '@/lib/policy/protocol';
import { serviceOn } from '@/lib/policy/service-names';

interface PortListProps {
  ranges: readonly PortRange[];
  /** Names single ports by the service that usually listens there: `22 ssh`. */
  showServices?: boolean;
  protocol?: PortProtocol;
  /** How many entries to show before folding the rest into a count. */
  limit?: number;
}

/** `80, 443, 500-600`. No ports at all reads "Matches nothing", never as a blank. */
export function PortList({ ranges, showServices, protocol, limit = 8 }: PortListProps): ReactNode {
  if (ranges.length === 0) return <Badge tone="warn">Matches nothing</Badge>;
  const folded = ranges.slice(limit);
  return (
    <span className="font-mono">
      {ranges.slice(0, limit).map((range, index) => {
        const service = showServices && range.min === range.max && serviceOn(range.min, protocol);
        return (
          <span key={formatRange(range)}>
            {index > 0 && <span className="text-faint">, </span>}
            <span className="whitespace-nowrap">
              {formatRange(range)}
              {service && <span className="text-faint"> {service.name}</span>}
            </span>
          </span>
        );
      })}
      {folded.length > 0 && (
        <span title={formatRanges(folded)} className="font-sans text-xs text-faint">
          {' '}
          and {folded.length} more
        </span>
      )}
    </span>
  );
}
