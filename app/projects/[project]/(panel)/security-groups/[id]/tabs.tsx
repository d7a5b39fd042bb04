import type { ReactNode } from 'react';
import { CoverageMap } from '@/components/coverage/coverage-map';
import { AttentionCard } from '@/components/findings/attention-card';
import { RulesCard } from '@/components/rules/rules-card';
import { AclsCard } from '@/components/security-groups/acls-card';
import { DeparturesNotice } from '@/components/security-groups/departures-notice';
import { MembersTable } from '@/components/security-groups/members-table';
import { MonitoredMembersCard } from '@/components/traffic/mode-cards';
import { ProposalCard } from '@/components/traffic/proposal-card';
import { Notice } from '@/components/ui/notice';
import { nameOf } from '@/components/ui/text';
import { monitoredMembers } from '@/lib/analysis/proposal/apply';
import { readProposal } from '@/lib/analysis/proposal/read';
import { denialReason } from '@/lib/auth/permissions';
import type { SearchParams } from '@/lib/model/table-query';
import { loadPage, withStatuses } from '@/lib/panel/load-page';
import { loadRuleUse, loadUsedServices } from '@/lib/traffic/use';
import { viewFirstFindings } from '@/lib/views/findings';
import { viewGroupAcls, viewGroupRules } from '@/lib/views/group-rules';
import { viewMembers } from '@/lib/views/interfaces';
import type { GroupView } from '@/lib/views/security-groups';
import { canManage } from '@/lib/views/summary';

interface TabProps {
  group: GroupView;
  params: SearchParams;
}

export async function RulesTab({ group, params }: TabProps): Promise<ReactNode> {
  const { ingress, egress, rules, departures } = await loadPage((read) =>
    viewGroupRules(read, group.id, params),
  );
  const findings = await loadPage((read) => viewFirstFindings(read, group.id));
  const { uses, used } = await loadPage(async (read) => ({
    uses: await loadRuleUse(
      read,
      rules.rows.map(({ id }) => id),
    ),
    used: await loadUsedServices(read, { kind: 'security_group', id: group.id }),
  }));
  const subject = `security group ${nameOf(group)}`;
  return (
    <>
      <DeparturesNotice {...departures} />
      <CoverageMap
        {...ingress}
        used={used}
        subject={subject}
        of={{ kind: 'security_group', id: group.id }}
        whenEmpty="No rule of this group admits incoming traffic. A member's other groups may."
      />
      <RulesCard rules={rules} uses={uses} disabledReason={group.denial} />
      <AttentionCard {...findings} ofGroup />
      <CoverageMap
        {...egress}
        used={used}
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

export async function ProposalTab({ group }: TabProps): Promise<ReactNode> {
  const { actor, monitored } = await loadPage(async ({ db, actor }) => ({
    actor,
    monitored: await db.interface.count({ where: monitoredMembers(actor, group) }),
  }));
  const proposal =
    canManage(actor, group) && (await loadPage((read) => readProposal(read, group.id)));
  return (
    <>
      {proposal ? (
        <ProposalCard group={group} proposal={proposal} monitored={monitored} />
      ) : (
        <Notice>
          Rules are proposed only for your own groups. Add one of them to the interface.
        </Notice>
      )}
      <MonitoredMembersCard
        groupId={group.id}
        count={monitored}
        denial={denialReason(actor, 'policy:write')}
      />
    </>
  );
}

export async function AclsTab({ group, params }: TabProps): Promise<ReactNode> {
  return <AclsCard acls={await loadPage((read) => viewGroupAcls(read, group.id, params))} />;
}
