import { History, Pencil, Trash2 } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { historyHref } from '@/components/links/history-href';
import { OBJECT_KINDS } from '@/components/links/object-link';
import { NamedListsCard } from '@/components/operator-policies/named-lists-card';
import { scopeOf } from '@/components/operator-policies/policy-form';
import { EditPolicyPanel } from '@/components/operator-policies/policy-panels';
import { RulePanel } from '@/components/operator-policies/rule-panel';
import { RulesCard } from '@/components/operator-policies/rules-card';
import { RefreshOnChange } from '@/components/overview/refresh-on-change';
import { StatusBadge } from '@/components/status/status-badge';
import { ButtonLink, PanelButton } from '@/components/ui/button';
import { Card, WithAside } from '@/components/ui/card';
import { Copyable } from '@/components/ui/copy';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Property, PropertyList } from '@/components/ui/property-list';
import { RelativeTime } from '@/components/ui/relative-time';
import { denialReason } from '@/lib/auth/permissions';
import { firstParam } from '@/lib/model/table-query';
import { deleteOperatorPolicyAction } from '@/lib/panel/actions/operator-policies';
import { idOfPage, loadPage, type ObjectPageProps, statusOf } from '@/lib/panel/load-page';
import { requireActor } from '@/lib/panel/session';
import { getOperatorPolicy } from '@/lib/resources/operator-policies/read';
import {
  type PolicyRow,
  viewOperatorPolicy,
  viewPolicyChoices,
} from '@/lib/views/operator-policies';
import { viewOperatorRuleEditor } from '@/lib/views/operator-rules';

const kind = 'operator_policy';
const RULE_PANELS = ['new-rule', 'edit-rule', 'clone-rule'] as const;

export async function generateMetadata(props: ObjectPageProps): Promise<Metadata> {
  const id = await idOfPage(props);
  return { title: (await loadPage((read) => getOperatorPolicy(read, id))).name };
}

export default async function OperatorPolicyPage(props: ObjectPageProps): Promise<ReactNode> {
  const id = await idOfPage(props);
  const params = await props.searchParams;
  const denial = denialReason(await requireActor(), 'policies:manage');
  const [panel, item] = [denial ? undefined : params.panel, firstParam(params, 'item')];
  const rulePanel = RULE_PANELS.find((name) => name === panel);
  const { policy, lists, bindsNothing, uses, shadowed, choices, editor } = await loadPage(
    async (read) => ({
      ...(await viewOperatorPolicy(read, id)),
      choices: panel === 'edit' && (await viewPolicyChoices(read)),
      editor: rulePanel && (await viewOperatorRuleEditor(read, id, item)),
    }),
  );
  const { name, rules } = policy;
  const target = { id, revision: policy.revision_number };
  const { path, plural } = OBJECT_KINDS[kind];

  const actions = (
    <>
      <PanelButton panel="edit" disabledReason={denial}>
        <Pencil /> Edit
      </PanelButton>
      <ConfirmAction
        title={`Delete ${name}?`}
        description="Later policies, and then the security groups, will decide its traffic."
        confirmLabel="Delete operator policy"
        action={deleteOperatorPolicyAction.bind(null, target)}
        previewed
        success="Operator policy deleted"
        thenGoTo={path}
        button={{ disabledReason: denial }}
      >
        <Trash2 /> Delete
      </ConfirmAction>
    </>
  );
  return (
    <>
      <PageHeader
        parent={{ href: path, label: plural }}
        title={name}
        description={policy.description}
        badges={
          !denial && <StatusBadge subject={{ kind, id }} initial={await statusOf({ kind, id })} />
        }
        actions={actions}
      />
      <WithAside aside={<Details policy={policy} hasHistory={!denial} />}>
        {bindsNothing && (
          <Notice
            tone={denial ? 'info' : 'warn'}
            title={`It binds nothing${denial ? ' here' : ''}`}
          >
            There is no security group named {policy.security_group}. It will bind the members of
            one that gets that name.
          </Notice>
        )}
        {(['ingress', 'egress'] as const).map((direction) => (
          <RulesCard
            key={direction}
            policy={target}
            direction={direction}
            rules={rules.filter((rule) => rule.direction === direction)}
            uses={uses}
            shadowed={shadowed}
            denial={denial}
          />
        ))}
        <NamedListsCard lists={lists} linked={!denial} />
      </WithAside>
      {rules.some(({ expires_at }) => expires_at) && <RefreshOnChange />}
      {choices && <EditPolicyPanel {...choices} policy={policy} />}
      {rulePanel && editor && (
        <RulePanel
          key={`${rulePanel} ${item}`}
          {...editor}
          panel={rulePanel}
          policy={policy}
          direction={item === 'egress' ? 'egress' : 'ingress'}
        />
      )}
    </>
  );
}

function Details({ policy, hasHistory }: { policy: PolicyRow; hasHistory: boolean }): ReactNode {
  const history = hasHistory && (
    <ButtonLink href={historyHref(policy.id)} size="sm" variant="ghost">
      <History /> History
    </ButtonLink>
  );
  return (
    <Card title="Details" actions={history}>
      <PropertyList>
        <Property label="Binds">{scopeOf(policy)}</Property>
        <Property label="Priority">
          <span className="font-mono">{policy.priority}</span>
        </Property>
        <Property label="Created">
          <RelativeTime date={policy.created_at} />
        </Property>
        <Property label="Changed">
          <RelativeTime date={policy.updated_at} />
        </Property>
        <Property label="ID">
          <Copyable text={policy.id} label="ID" />
        </Property>
      </PropertyList>
    </Card>
  );
}
