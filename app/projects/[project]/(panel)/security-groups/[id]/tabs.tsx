import type { ReactNode } from 'react';

import { CoverageMap } from '@/components/coverage/coverage-map';
import { AttentionCard } from '@/components/findings/attention-card';
import { RulesCard } from '@/components/rules/rules-card';
import { AclsCard } from '@/components/security-groups/acls-card';
import { MembersTable } from '@/components/security-groups/members-table';
import { nameOf } from '@/components/ui/text';
import type { SearchParams } from '@/lib/model/table-query';
import { loadPage, withStatuses } from '@/lib/panel/load-page';
import { viewFirstFindings } from '@/lib/views/findings';
import { viewGroupAcls, viewGroupRules } from '@/lib/views/group-rules';
import { viewMembers } from '@/lib/views/interfaces';
import type { GroupView } from '@/lib/views/security-groups';

interface TabProps {
  group: GroupView;
  params: SearchParams;
}

export async function RulesTab({ group, params }: TabProps): Promise<ReactNode> {
  const { ingress, egress, rules } = await loadPage((read) =>
    viewGroupRules(read, group.id, params),
  );
  const findings = await loadPage((read) => viewFirstFindings(read, group.id));
  const subject = `security group ${nameOf(group)}`;
  return (
    <>
      <CoverageMap
        {...ingress}
        subject={subject}
        of={{ kind: 'security_group', id: group.id }}
        whenEmpty="No rule of this group admits incoming traffic. A member's other groups may."
      />
      <RulesCard rules={rules} disabledReason={group.denial} />
      <AttentionCard {...findings} ofGroup />
      <CoverageMap
        {...egress}
        subject={subject}
        of={{ kind: 'security_group', id: group.id }}
        whenEmpty="No rule of this group lets traffic out. A member's other groups may."
      />
    </>
  );
}

export async function MembersTab({ group, params }: TabProps): Promise<ReactNode> {
  const members = await loadPage((read) => viewMembers(read, group.id, params));
  const rows = await withStatuses('interface', members.rows);
  return <MembersTable members={{ ...members, rows }} memberCount={group.memberCount} />;
}

export async function AclsTab({ group, params }: TabProps): Promise<ReactNode> {
  return <AclsCard acls={await loadPage((read) => viewGroupAcls(read, group.id, params))} />;
}
