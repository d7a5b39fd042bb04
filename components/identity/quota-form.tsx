'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { TextField } from '@/components/ui/field';
import type { Project } from '@/lib/identity';
import { updateQuotaAction } from '@/lib/panel/actions/admin';
import type { QuotaDetails } from '@/lib/resources/common/quotas';

import { editedFields } from './edited-fields';
import { QUOTA_LABELS } from './quota-labels';

function checkLimit(typed: string): string | undefined {
  return /^(-1|\d{1,9})$/.test(typed) ? undefined : 'Enter a whole number, or -1 for no limit.';
}

export function QuotaForm({
  project,
  quota,
}: {
  project: Project;
  quota: QuotaDetails;
}): ReactNode {
  const initial = Object.fromEntries(
    QUOTA_LABELS.map(([resource]) => [resource, String(quota[resource].limit)]),
  );
  const form = useForm({
    initial,
    validate: (values) =>
      Object.fromEntries(Object.entries(values).map(([name, typed]) => [name, checkLimit(typed)])),
    submit: (values, context) =>
      updateQuotaAction(project.id, editedFields(initial, values), context),
    success: 'Quota saved',
  });
  return (
    <FormPanel
      form={form}
      title={`Quota of ${project.name}`}
      description="-1 means no limit. A limit below the usage removes nothing; it only refuses more."
      submitLabel="Save"
    >
      <div className="grid grid-cols-2 gap-4">
        {QUOTA_LABELS.map(([resource, label]) => (
          <TextField
            key={resource}
            label={label}
            mono
            hint={`${quota[resource].used} in use`}
            {...form.field(resource)}
          />
        ))}
      </div>
    </FormPanel>
  );
}
