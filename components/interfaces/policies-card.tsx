import type { ReactNode } from 'react';

import { ObjectLink } from '@/components/links/object-link';
import { Card } from '@/components/ui/card';
import { counted } from '@/components/ui/text';

interface PoliciesCardProps {
  policies: readonly { id: string; name: string; ruleCount: number }[];
  isQuarantined: boolean;
}

export function PoliciesCard({ policies, isQuarantined }: PoliciesCardProps): ReactNode {
  if (policies.length === 0) return null;
  return (
    <Card title="Operator policies">
      <ol className="space-y-1">
        {policies.map(({ id, name, ruleCount }) => (
          <li key={id} className="flex items-baseline justify-between gap-3">
            <ObjectLink kind="operator_policy" id={id} name={name} />
            <span className="text-xs whitespace-nowrap text-faint">
              {counted(ruleCount, 'rule')}
            </span>
          </li>
        ))}
      </ol>
      <p className="mt-3 text-xs text-faint">
        {isQuarantined
          ? 'They decide nothing until the quarantine is lifted.'
          : 'Tried in this order, before its security groups.'}
      </p>
    </Card>
  );
}
