import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';

import { RuleSentence } from '@/components/coverage/rule-sentence';
import { hrefOf } from '@/components/links/object-link';
import { ButtonLink } from '@/components/ui/button';
import { nameOf } from '@/components/ui/text';
import { type Actor, denialReason } from '@/lib/auth/permissions';
import type { Party } from '@/lib/explain/party';
import { describeSuggestion } from '@/lib/policy/explain/suggest';
import type { RuleFields } from '@/lib/policy/rule';
import { prefillOf } from '@/lib/policy/rule-form/prefill';
import { canManage } from '@/lib/views/summary';

interface SuggestedRuleProps {
  actor: Actor;
  party: Party;
  rule: RuleFields;
}

/** Each button opens the rule editor filled in, where the rule is previewed and saved. */
export function SuggestedRule({ actor, party, rule }: SuggestedRuleProps): ReactNode {
  const denial = denialReason(actor, 'policy:write');
  const editor = new URLSearchParams({ panel: 'new-rule', item: prefillOf(rule) });
  const notOurs = 'Only the project that shared this group can change it.';
  return (
    <div className="space-y-2">
      <p>
        <RuleSentence sentence={describeSuggestion(rule)} />
      </p>
      <div className="flex flex-wrap gap-1.5">
        {party.groups.map((group) => (
          <ButtonLink
            key={group.id}
            size="sm"
            className="max-w-full"
            href={`${hrefOf('security_group', group.id)}?${editor}`}
            disabledReason={denial ?? (canManage(actor, group) ? undefined : notOurs)}
          >
            <Plus /> <span className="truncate">Add to {nameOf(group)}</span>
          </ButtonLink>
        ))}
        {party.groups.length === 0 && (
          <ButtonLink
            size="sm"
            href={`${hrefOf('interface', party.id)}?panel=edit`}
            disabledReason={denial}
          >
            First put it in a security group
          </ButtonLink>
        )}
      </div>
    </div>
  );
}
