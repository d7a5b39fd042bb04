import { Plus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';

import { GuardrailList } from '@/components/guardrails/guardrail-list';
import { GuardrailPanel } from '@/components/guardrails/guardrail-panel';
import { ButtonLink, PanelButton } from '@/components/ui/button';
import { PageHeader } from '@/components/ui/page-header';
import { denialReason } from '@/lib/auth/permissions';
import { type ListPageProps, loadPage } from '@/lib/panel/load-page';
import { requireActor } from '@/lib/panel/session';
import { viewGuardrails } from '@/lib/views/guardrails';

export const metadata: Metadata = { title: 'Guardrails' };

export default async function GuardrailsPage({ searchParams }: ListPageProps): Promise<ReactNode> {
  const { panel, item } = await searchParams;
  const view = await loadPage(viewGuardrails);
  const denial = denialReason(await requireActor(), 'guardrails:manage');
  const edited = panel === 'edit' ? view.guardrails.find(({ id }) => id === item) : undefined;
  return (
    <>
      <PageHeader
        title="Guardrails"
        description="What must never be open. Every change is checked against them."
        actions={
          <>
            <ButtonLink href="/findings?kind=guardrail">Violations</ButtonLink>
            <PanelButton panel="new" variant="primary" disabledReason={denial}>
              <Plus />
              New guardrail
            </PanelButton>
          </>
        }
      />
      <GuardrailList {...view} denial={denial} />
      {!denial && (panel === 'new' || edited) && (
        <GuardrailPanel key={edited?.id} guardrail={edited} projects={view.projects} />
      )}
    </>
  );
}
