import type { ReactNode } from 'react';

import { OperatorSentence } from '@/components/coverage/operator-sentence';
import { RuleSentence } from '@/components/coverage/rule-sentence';
import { ObjectLink } from '@/components/links/object-link';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { counted } from '@/components/ui/text';
import type { Usage, UsingGroup, UsingPolicy } from '@/lib/views/usage';

/** The rules that refer to a group. Those that the viewer may not see are only counted. */
export function UsedByCard({ usage }: { usage: Usage }): ReactNode {
  const { groups, policies, ruleCount, unlisted, elsewhere } = usage;
  return (
    <Card title="Used by" description={ruleCount > 0 && counted(ruleCount, 'rule')} flush>
      <ul className="divide-y *:px-4 *:py-3">
        {policies.map((policy) => (
          <Policy key={policy.id} policy={policy} />
        ))}
        {groups.map((group) => (
          <Group key={group.id} group={group} />
        ))}
        {unlisted > 0 && <li className="text-muted">And {counted(unlisted, 'more rule')}.</li>}
        {elsewhere.rules > 0 && (
          <li className="text-muted">
            {counted(elsewhere.rules, 'rule')} in {counted(elsewhere.projects, 'other project')}.
          </li>
        )}
        {elsewhere.operatorRules > 0 && (
          <li className="text-muted">
            {counted(elsewhere.operatorRules, 'operator rule')} for other projects.
          </li>
        )}
        {ruleCount === 0 && <li className="text-faint">No rule refers to this group.</li>}
      </ul>
    </Card>
  );
}

function Policy({ policy: { id, name, rules } }: { policy: UsingPolicy }): ReactNode {
  return (
    <li>
      <div className="flex items-baseline gap-2">
        <span className="font-medium">
          <ObjectLink kind="operator_policy" id={id} name={name} />
        </span>
        <Badge>Operator policy</Badge>
      </div>
      {rules.map((rule) => (
        <p key={rule.id} className="mt-1">
          <OperatorSentence {...rule} />
        </p>
      ))}
    </li>
  );
}

function Group({ group }: { group: UsingGroup }): ReactNode {
  return (
    <li>
      <div className="flex items-baseline gap-2">
        <span className="font-medium">
          <ObjectLink kind="security_group" id={group.id} name={group.name} />
        </span>
        {group.otherProjectName !== undefined && <Badge>{group.otherProjectName}</Badge>}
        <span className="ml-auto text-xs whitespace-nowrap text-faint">
          {counted(group.interfaceCount, 'interface')}
        </span>
      </div>
      {group.rules.map(({ id, sentence }) => (
        <p key={id} className="mt-1">
          <RuleSentence sentence={sentence} />
        </p>
      ))}
    </li>
  );
}
