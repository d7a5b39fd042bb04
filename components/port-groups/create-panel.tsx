'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { hrefOf } from '@/components/links/object-link';
import type { CreatePanelProps } from '@/components/objects/create-panel-props';
import { checkName, NameFields } from '@/components/objects/name-fields';
import { useRouter } from '@/components/ui/navigation';
import { toEntry } from '@/lib/model/schemas/port-group-entries';
import { createPortGroupAction } from '@/lib/panel/actions/port-groups';

import { EntriesField } from './entries-field';
import { entriesOf, problemWith } from './typed-entries';

export function CreatePortGroupPanel({ projectId, disabledReason }: CreatePanelProps): ReactNode {
  const router = useRouter();
  const form = useForm({
    initial: { name: '', description: '', ports: '' },
    validate: (values) => ({
      ...checkName(values),
      ports: values.ports.trim() === '' ? undefined : problemWith(values.ports),
    }),
    submit: (values, context) =>
      createPortGroupAction(
        {
          ...values,
          project_id: projectId,
          ports: entriesOf(values.ports).map(toEntry),
        },
        context,
      ),
    success: 'Port group created',
    onSuccess: ({ id }) => router.replace(hrefOf('port_group', id)),
  });
  return (
    <FormPanel
      form={form}
      title="New port group"
      description="It opens nothing until a security group rule uses it."
      submitLabel="Create port group"
      disabledReason={disabledReason}
    >
      <NameFields form={form} example="web-ports" />
      <EntriesField
        optional
        hint="Numbers, ranges and service names. Left blank, the group matches nothing."
        {...form.field('ports')}
      />
    </FormPanel>
  );
}
