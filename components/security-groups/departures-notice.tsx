import { Fragment, type ReactNode } from 'react';

import { ObjectLink } from '@/components/links/object-link';
import { Notice } from '@/components/ui/notice';
import { counted } from '@/components/ui/text';
import type { Departures } from '@/lib/views/group-policies';

export function DeparturesNotice({ policies, quarantined }: Departures): ReactNode {
  if (policies.length + quarantined === 0) return null;
  return (
    <Notice title="This page does not hold for every member">
      {policies.length > 0 && (
        <>
          Only some of them are under operator {policies.length > 1 ? 'policies' : 'policy'}{' '}
          {policies.map((policy, index) => (
            <Fragment key={policy.id}>
              {index > 0 && ', '}
              <ObjectLink kind="operator_policy" {...policy} />
            </Fragment>
          ))}
          .{' '}
        </>
      )}
      {quarantined > 0 &&
        `${counted(quarantined, 'member')} ${quarantined > 1 ? 'are' : 'is'} in quarantine. `}
      The map on an interface’s own page counts everything.
    </Notice>
  );
}
