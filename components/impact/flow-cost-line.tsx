import type { ReactNode } from 'react';

import type { FlowCost } from '@/lib/model/schemas/impact';

/** What the project's rules will take of its flow quota. Nothing, if a change leaves that as it is. */
export function FlowCostLine({ before, after, limit }: FlowCost): ReactNode {
  if (before === after) return null;
  const shown = (count: number): string => count.toLocaleString('en');
  const step = before === null ? 0 : after - before;
  return (
    <p className="mt-1.5 pl-5.5 text-xs text-muted">
      Flows on the project&apos;s busiest switch: about {shown(after)}
      {limit >= 0 && ` of ${shown(limit)}`}
      {step !== 0 && ` (${shown(Math.abs(step))} ${step > 0 ? 'more' : 'fewer'})`}
    </p>
  );
}
