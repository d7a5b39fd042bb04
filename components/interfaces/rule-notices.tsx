import type { ReactNode } from 'react';

import { Notice } from '@/components/ui/notice';
import type { InterfaceRow } from '@/lib/views/interfaces';

interface RuleNoticesProps {
  row: InterfaceRow;
  /** Some operator policy binds it. */
  hasPolicies: boolean;
  isAdopted: boolean;
}

/** Where an interface's security groups do not have their usual say. */
export function RuleNotices({ row, hasPolicies, isAdopted }: RuleNoticesProps): ReactNode {
  const above = row.isQuarantined
    ? 'The quarantine holds all the same.'
    : hasPolicies && 'Operator policies still apply.';
  return (
    <>
      {!row.isEnabled && (
        <Notice tone="warn" title="Admin state is down">
          No traffic passes. The maps show what would, once it is up.
        </Notice>
      )}
      {row.isMonitored && (
        <Notice tone="warn" title="Monitor mode">
          Its groups drop nothing in either direction
          {isAdopted &&
            (above ? ", but the owner's rules do" : ", and only the owner's rules do")}. {above}{' '}
          Each group&apos;s Proposal tab turns its traffic into rules.
        </Notice>
      )}
      {!row.isFiltered && (
        <Notice tone="warn" title="Port security is off">
          {above ? 'No security group filters it' : 'Nothing is filtered in either direction'}, and
          the guest can send from any address. {above}
        </Notice>
      )}
    </>
  );
}

/** Why a map of its traffic is empty, as the start of a sentence. */
export function whyClosed({ isQuarantined, groups }: InterfaceRow, hasPolicies: boolean): string {
  if (isQuarantined) return 'It is in quarantine';
  if (hasPolicies) return 'Its operator policies and groups together allow nothing';
  return groups.length === 0 ? 'It is in no security group' : 'No rule of its groups allows any';
}
