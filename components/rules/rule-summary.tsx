import type { ReactNode } from 'react';

import { RuleSentence } from '@/components/coverage/rule-sentence';
import { Badge } from '@/components/ui/badge';
import { counted } from '@/components/ui/text';
import type { FormReading } from '@/lib/policy/rule-form/read-form';

/** The rule read back, as it will be saved. */
export function RuleSummary({
  sentence,
  portCount,
  plan,
  children,
}: FormReading & { children?: ReactNode }): ReactNode {
  const facts = [
    portCount && counted(portCount, 'port'),
    plan && counted(plan.rules.length, 'rule'),
    plan?.newPortGroup && '1 new port group',
  ].filter(Boolean);
  return (
    <output
      aria-label="This rule"
      className="block space-y-1 rounded-md border bg-sunken px-3 py-2.5"
    >
      <RuleSentence sentence={sentence} />{' '}
      <span className="mt-1 flex min-h-5 items-center gap-2 text-xs text-faint">
        {portCount === 0 && <Badge tone="warn">Matches nothing</Badge>}
        {facts.join(' · ')}
      </span>
      {children}
    </output>
  );
}
