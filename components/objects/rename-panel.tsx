'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import type { ActionContext, ActionResult } from '@/components/form/result';
import { useForm } from '@/components/form/use-form';
import type { Target } from '@/lib/services/context';

import { checkName, NameFields, type Naming } from './name-fields';
import { OBJECT_KINDS, type PageKind } from './object-link';

interface RenamePanelProps {
  kind: PageKind;
  object: Naming & { id: string; revision_number: number };
  action: (target: Target, body: Naming, context: ActionContext) => Promise<ActionResult>;
  disabledReason: string | undefined;
}

export function RenamePanel({ kind, object, action, disabledReason }: RenamePanelProps): ReactNode {
  const { label } = OBJECT_KINDS[kind];
  const form = useForm({
    initial: { name: object.name, description: object.description },
    revision: object.revision_number,
    validate: checkName,
    submit: (values, context, revision) => action({ id: object.id, revision }, values, context),
    success: `${label} saved`,
  });
  return (
    <FormPanel
      form={form}
      title={`Edit ${label.toLowerCase()}`}
      submitLabel="Save"
      disabledReason={disabledReason}
    >
      <NameFields form={form} />
    </FormPanel>
  );
}
