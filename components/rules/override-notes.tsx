import type { ReactNode } from 'react';

import { ObjectLink } from '@/components/links/object-link';
import { Badge } from '@/components/ui/badge';
import { groupBy } from '@/lib/policy/group-by';
import type { Overriding } from '@/lib/policy/operator/describe-fate';

const BADGES = {
  denied: { tone: 'danger', text: 'Overridden' },
  granted: { tone: 'neutral', text: 'Already allowed' },
  partly: { tone: 'warn', text: 'Partly overridden' },
} as const;

interface OverrideNotesProps extends Overriding {
  /** Off in a form, which a link would leave. */
  linked?: boolean;
}

export function OverrideNotes({
  extent,
  notes,
  moreNotes,
  linked = false,
}: OverrideNotesProps): ReactNode {
  return (
    <span className="mt-0.5 block text-xs wrap-anywhere text-muted">
      <Badge tone={BADGES[extent].tone}>{BADGES[extent].text}</Badge>
      {[...groupBy(notes, ({ policy }) => policy.id).values()].map(
        ([{ policy, text }, ...others]) => (
          <span key={policy.id}>
            {' '}
            Operator policy{' '}
            {linked ? (
              <ObjectLink kind="operator_policy" {...policy} />
            ) : (
              <bdi className="font-medium text-ink">{policy.name}</bdi>
            )}{' '}
            {text}.{others.map((other) => ` It ${other.text}.`).join('')}
          </span>
        ),
      )}
      {moreNotes > 0 && ` And ${moreNotes} more.`}
    </span>
  );
}
