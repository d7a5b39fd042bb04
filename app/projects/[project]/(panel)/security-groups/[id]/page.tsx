import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { DetailsCard } from '@/components/objects/details-card';
import { ObjectHeader } from '@/components/objects/object-header';
import { RulePanel } from '@/components/rules/rule-panel';
import { RuleTagsPanel } from '@/components/rules/rule-tags-panel';
import { DeleteEffect } from '@/components/security-groups/delete-effect';
import { EditGroupPanel } from '@/components/security-groups/group-panels';
import { SharingCard } from '@/components/sharing/sharing-card';
import { TagsCard } from '@/components/tags/tags-card';
import { Badge } from '@/components/ui/badge';
import { WithAside } from '@/components/ui/card';
import { Property } from '@/components/ui/property-list';
import { Tabs } from '@/components/ui/tabs';
import { nameOf } from '@/components/ui/text';
import { UsedByCard } from '@/components/used-by/used-by-card';
import { choiceParam, firstParam } from '@/lib/model/table-query';
import { deleteSecurityGroupAction } from '@/lib/panel/actions/security-groups';
import { idOfPage, loadPage, type ObjectPageProps, statusOf } from '@/lib/panel/load-page';
import { viewGroupFlows } from '@/lib/views/group-flows';
import { viewRuleEditor } from '@/lib/views/rule-editor';
import { findRule } from '@/lib/views/rule-tags';
import { viewSecurityGroup } from '@/lib/views/security-groups';
import { viewSharing } from '@/lib/views/sharing';
import { viewUsage } from '@/lib/views/usage';
import { AclsTab, MembersTab, ProposalTab, RulesTab } from './tabs';

const kind = 'security_group';
const RULE_PANELS = ['new-rule', 'edit-rule', 'clone-rule'] as const;

export async function generateMetadata(props: ObjectPageProps): Promise<Metadata> {
  const id = await idOfPage(props);
  return { title: nameOf(await loadPage((read) => viewSecurityGroup(read, id))) };
}

export default async function SecurityGroupPage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const params = await props.searchParams;
  const tab = choiceParam(params, 'tab', ['rules', 'members', 'proposal', 'used-by', 'acls']);
  const rulePanel = RULE_PANELS.find((name) => name === params.panel);
  const ruleId = firstParam(params, 'item');
  const { group, flows, usage, sharing, editor, taggedRule, projectId } = await loadPage(
    async (read) => {
      const group = await viewSecurityGroup(read, id);
      return {
        group,
        flows: await viewGroupFlows(read, group),
        usage: await viewUsage(read, kind, id),
        sharing: await viewSharing(read, kind, group),
        editor: rulePanel && (await viewRuleEditor(read, group, ruleId)),
        taggedRule: params.panel === 'rule-tags' && (await findRule(read, id, ruleId)),
        projectId: read.actor.projectId,
      };
    },
  );
  const { name, denial, revision_number: revision } = group;

  const aside = (
    <>
      <DetailsCard object={group} projectName={group.projectName}>
        <Property label="Replies">
          {group.stateful ? 'Allowed back' : 'Need their own rules'}
        </Property>
        <Property label="Flows">
          {flows.used === 0 ? 'None' : `About ${flows.used.toLocaleString('en')} on one switch`}
          {flows.used > 0 &&
            flows.limit >= 0 &&
            `, of the project's ${flows.limit.toLocaleString('en')}`}
        </Property>
      </DetailsCard>
      <SharingCard object={{ kind, id, name }} sharing={sharing} disabledReason={denial} />
      <TagsCard
        subject={{ kind, id }}
        tags={group.tags}
        revision={revision}
        disabledReason={denial}
      />
    </>
  );
  return (
    <>
      <ObjectHeader
        kind={kind}
        object={group}
        status={await statusOf({ kind, id })}
        badges={
          <>
            {!group.stateful && <Badge>Stateless</Badge>}
            {group.isShared && <Badge>{sharing.sharedBy ? 'Shared with you' : 'Shared'}</Badge>}
          </>
        }
        deleteAction={deleteSecurityGroupAction}
        deleteEffect={<DeleteEffect group={group} usage={usage} projectId={projectId} />}
      />
      <Tabs
        label="Security group"
        current={tab}
        tabs={[
          { id: 'rules', label: 'Rules', count: group.ruleCount },
          { id: 'members', label: 'Members', count: group.memberCount },
          { id: 'proposal', label: 'Proposal' },
          { id: 'used-by', label: 'Used by', count: usage.ruleCount },
          { id: 'acls', label: 'ACLs' },
        ]}
      />
      <WithAside aside={aside}>
        {tab === 'rules' && <RulesTab group={group} params={params} />}
        {tab === 'members' && <MembersTab group={group} params={params} />}
        {tab === 'proposal' && <ProposalTab group={group} params={params} />}
        {tab === 'used-by' && <UsedByCard usage={usage} />}
        {tab === 'acls' && <AclsTab group={group} params={params} />}
      </WithAside>
      {params.panel === 'edit' && <EditGroupPanel group={group} />}
      {taggedRule && <RuleTagsPanel rule={taggedRule} disabledReason={denial} />}
      {rulePanel && editor && (
        <RulePanel key={`${rulePanel} ${ruleId}`} panel={rulePanel} group={group} {...editor} />
      )}
    </>
  );
}
