import { Fence } from 'lucide-react';
import type { ReactNode } from 'react';

import { ConfirmAction } from '@/components/form/confirm-action';
import { CloseButton } from '@/components/operator-policies/close-button';
import { Badge } from '@/components/ui/badge';
import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import type { ScopedGuardrail } from '@/lib/analysis/guardrails/schema';
import { deleteGuardrailAction } from '@/lib/panel/actions/guardrails';
import { nameOf } from '@/lib/policy/name-of';
import type { GuardrailsView } from '@/lib/views/guardrails';

interface Access {
  /** Why the viewer may not change guardrails. */
  denial: string | undefined;
}

export function GuardrailList({
  guardrails,
  projects,
  denial,
}: GuardrailsView & Access): ReactNode {
  const scopes = new Map(projects.map(({ id, name }) => [id, `Project ${name}`]));
  return (
    <Card title="In force" flush>
      {guardrails.length === 0 ? (
        <EmptyState title="No guardrails" icon={<Fence />}>
          A project can open any port to anyone.
        </EmptyState>
      ) : (
        <ul aria-label="Guardrails" className="divide-y">
          {guardrails.map((guardrail) => (
            <Item
              key={guardrail.id}
              guardrail={guardrail}
              scope={scopes.get(guardrail.project_id ?? '') ?? 'Every project'}
              denial={denial}
            />
          ))}
        </ul>
      )}
    </Card>
  );
}

function Item({
  guardrail,
  scope,
  denial,
}: Access & { guardrail: ScopedGuardrail; scope: string }): ReactNode {
  const { id, name, description, action, text, revision_number: revision } = guardrail;
  const { security_group, bound_groups } = guardrail;
  const renamed = bound_groups?.filter((group) => group.name !== security_group) ?? [];
  return (
    <li className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2 px-4 py-2.5">
      <div className="min-w-0 grow basis-72 space-y-1 wrap-anywhere">
        <p className="flex flex-wrap items-center gap-x-2">
          <span className="font-medium">{name}</span>
          {action === 'refuse' ? (
            <Badge tone="danger">Refuses</Badge>
          ) : (
            <Badge tone="warn">Warns</Badge>
          )}
          <span className="text-xs text-faint">{scope}</span>
        </p>
        <p>{text}.</p>
        {renamed.length > 0 && (
          <p className="text-xs">Still binds, after a rename: {renamed.map(nameOf).join(', ')}.</p>
        )}
        {bound_groups?.length === 0 && (
          <p className="text-xs text-warn">
            Binds nothing here: there is no security group named {security_group}.
          </p>
        )}
        {description && <p className="text-xs text-faint">{description}</p>}
      </div>
      <div className="flex flex-wrap gap-2">
        <CloseButton guardrail={name} />
        <PanelButton panel="edit" item={id} size="sm" disabledReason={denial}>
          Edit
        </PanelButton>
        <ConfirmAction
          button={{ size: 'sm', disabledReason: denial }}
          title={`Delete guardrail ${name}?`}
          description="No traffic changes, but what it forbids can then be opened."
          confirmLabel="Delete guardrail"
          success="Guardrail deleted"
          action={deleteGuardrailAction.bind(null, { id, revision })}
        >
          Delete
        </ConfirmAction>
      </div>
    </li>
  );
}
