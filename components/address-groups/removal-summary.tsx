import type { ReactNode } from 'react';

import { Notice } from '@/components/ui/notice';
import { counted } from '@/components/ui/text';
import type { AddressGroupRow } from '@/lib/views/address-groups';

import { AddressList } from './address-list';

interface RemovalSummaryProps {
  group: AddressGroupRow;
  removed: readonly string[];
  /** The remaining entries that overlap a removed one. */
  keptBy: readonly string[];
}

export function RemovalSummary({ group, removed, keptBy }: RemovalSummaryProps): ReactNode {
  if (removed.length === 0) return null;
  return (
    <>
      {keptBy.length > 0 && (
        <Notice tone="warn">
          <p>
            Some or all of these addresses will still match, through{' '}
            <AddressList addresses={keptBy} />.
          </p>
        </Notice>
      )}
      {removed.length === group.entryCount && group.ruleCount > 0 && (
        <Notice tone="warn" title="This empties a group that is in use">
          {counted(group.ruleCount, 'rule')} will match nothing until the group has an entry again.
        </Notice>
      )}
    </>
  );
}
