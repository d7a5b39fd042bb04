import type { ReactNode } from 'react';

import { RuleSentence } from '@/components/coverage/rule-sentence';
import { RuleFlowsDetails } from '@/components/port-security/rule-flows';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { CardPager } from '@/components/ui/card-pager';
import { CodeBlock } from '@/components/ui/code-block';
import { PRIORITY } from '@/lib/compile/ovn/acl';
import type { TablePage } from '@/lib/model/table-query';
import type { AclRow } from '@/lib/views/group-rules';

export function AclsCard({ acls }: { acls: TablePage<AclRow> }): ReactNode {
  return (
    <Card title="Compiled ACLs" description="What OVN is given. Similar rules share one" flush>
      <ul className="divide-y *:px-4 *:py-3">
        {acls.rows.map(({ id, sentence, acl, sharedWith, flows }) => (
          <li key={id} className="space-y-2">
            <div className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1">
              <RuleSentence sentence={sentence} />
              {acl && (
                <span className="font-mono text-xs text-faint">
                  {acl.direction} {acl.priority} {acl.action}
                  {sharedWith > 0 && `, one ACL for ${(sharedWith + 1).toLocaleString('en')} rules`}
                </span>
              )}
            </div>
            {acl ? (
              <CodeBlock code={acl.match} label="match" />
            ) : (
              <p className="text-xs text-faint">
                <Badge tone="warn">Matches nothing</Badge> Its port group is empty, so it has no
                ACL.
              </p>
            )}
            <RuleFlowsDetails flows={flows} />
          </li>
        ))}
        <li className="bg-sunken text-xs text-faint">
          The default deny, at priority {PRIORITY.defaultDeny}, drops all other IP traffic.
        </li>
      </ul>
      <CardPager page={acls} />
    </Card>
  );
}
