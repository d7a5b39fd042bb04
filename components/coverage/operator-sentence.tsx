import type { ReactNode } from 'react';

import { Badge } from '@/components/ui/badge';
import type { OperatorRuleRow } from '@/lib/views/operator-rules';

import { RuleSentence } from './rule-sentence';

type Worded = Pick<OperatorRuleRow, 'action' | 'sentence'>;

export const ACTIONS = {
  deny: { label: 'Deny', tone: 'danger', effect: 'Dropped, whatever a security group allows.' },
  allow: { label: 'Allow', tone: 'ok', effect: 'Let through, though no security group allows it.' },
  pass: {
    label: 'Pass',
    tone: 'info',
    effect: 'Left to the security groups. It skips all later operator rules, in every policy.',
  },
} as const;

/** The action stands in for the sentence's verb. */
export function OperatorSentence({
  action,
  sentence,
  linked,
}: Worded & { linked?: boolean }): ReactNode {
  const { label, tone } = ACTIONS[action];
  return (
    <span>
      <Badge tone={tone}>{label}</Badge>{' '}
      <RuleSentence sentence={sentence.slice(1)} linked={linked} />
    </span>
  );
}
