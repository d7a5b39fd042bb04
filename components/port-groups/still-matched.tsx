import type { ReactNode } from 'react';

import { PortList } from '@/components/ports/port-list';
import { Notice } from '@/components/ui/notice';
import { type EntryChange, keptOpen } from '@/lib/policy/port-entries';
import type { PortSet } from '@/lib/policy/port-set';
import type { PortGroupRow } from '@/lib/views/port-groups';

interface StillMatchedProps {
  group: PortGroupRow;
  change: EntryChange;
  /** The ports that the user means to close. */
  unwanted: PortSet;
}

/** Warns when another entry keeps a removed port in the group. */
export function StillMatched({ group, change, unwanted }: StillMatchedProps): ReactNode {
  const kept = keptOpen(group.entries, change, unwanted);
  if (kept.ports.length === 0) return null;
  return (
    <Notice tone="warn">
      <p>
        The group will still match <PortList ranges={kept.ports} />, through{' '}
        <PortList ranges={kept.by} />.
      </p>
    </Notice>
  );
}
