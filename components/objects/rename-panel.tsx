'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { OBJECT_KINDS, type PageKind } from '@/components/links/object-link';
import type { Target } from '@/lib/model/context';
import type { ActionContext, ActionResult } from '@/lib/panel/result';

import { checkName, NameFields, type Naming } from './name-fields';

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
