import { Layers, Plus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { PolicyList } from '@/components/operator-policies/policy-list';
import { ClosurePanel, CreatePolicyPanel } from '@/components/operator-policies/policy-panels';
import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { denialReason } from '@/lib/auth/permissions';
import { firstParam } from '@/lib/model/table-query';
import { type ListPageProps, loadPage, withStatuses } from '@/lib/panel/load-page';
import { requireActor } from '@/lib/panel/session';
import {
  viewClosure,
  viewOperatorPolicies,
  viewPolicyChoices,
} from '@/lib/views/operator-policies';

export const metadata: Metadata = { title: 'Operator policies' };

export default async function OperatorPoliciesPage(props: ListPageProps): Promise<ReactNode> {
  const params = await props.searchParams;
  const denial = denialReason(await requireActor(), 'policies:manage');
  const panel = denial ? undefined : params.panel;
  const { policies, choices, closure } = await loadPage(async (read) => ({
    policies: await viewOperatorPolicies(read),
    choices: panel !== undefined && (await viewPolicyChoices(read)),
    closure: panel === 'close' && (await viewClosure(read, firstParam(params, 'item') ?? '')),
  }));
  return (
    <>
      <PageHeader
        title="Operator policies"
        description="Rules above every security group. They hold in monitor mode and with port security off, and only operators change them."
        actions={
          <PanelButton panel="new" variant="primary" disabledReason={denial}>
            <Plus /> New operator policy
          </PanelButton>
        }
      />
      <div className="space-y-5">
        {panel === 'close' && !closure && (
          <Notice tone="warn">That guardrail has been renamed or deleted.</Notice>
        )}
        <Card
          title={denial ? 'Those that can apply in this project' : 'In force'}
          description="Tried from the top, before the security groups"
          flush
        >
          {policies.length === 0 ? (
            <EmptyState title="No operator policies" icon={<Layers />}>
              {denial
                ? "Nothing overrules this project's security groups."
                : "Each project's security groups alone decide what passes."}
            </EmptyState>
          ) : (
            <PolicyList
              policies={denial ? policies : await withStatuses('operator_policy', policies)}
              isEditable={!denial}
            />
          )}
        </Card>
      </div>
      {choices && panel === 'new' && <CreatePolicyPanel {...choices} />}
      {choices && closure && <ClosurePanel {...choices} closure={closure} />}
    </>
  );
}
