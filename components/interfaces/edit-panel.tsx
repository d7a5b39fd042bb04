'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { NameFields } from '@/components/objects/name-fields';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { updateInterfaceAction } from '@/lib/panel/actions/interfaces';
import type { InterfaceChoices } from '@/lib/views/interfaces';

import { InterfaceFields } from './interface-fields';
import { checkInterface, interfaceFormOf, toBody } from './interface-form';

interface EditInterfacePanelProps extends InterfaceChoices {
  stored: Interface;
  disabledReason: string | undefined;
}

export function EditInterfacePanel(props: EditInterfacePanelProps): ReactNode {
  const { stored, networks, groups, disabledReason } = props;
  const groupName = (id: unknown): string | undefined =>
    groups.find((group) => group.id === id)?.name;
  const form = useForm({
    initial: interfaceFormOf(stored),
    revision: stored.revision_number,
    validate: checkInterface,
    previewed: true,
    submit: (values, context, revision) =>
      updateInterfaceAction({ id: stored.id, revision }, toBody(values), context),
    success: 'Interface saved',
    describe: (_, value) =>
      Array.isArray(value) ? value.map(groupName).join(', ') || 'none' : undefined,
  });
  return (
    <FormPanel
      form={form}
      title="Edit interface"
      submitLabel="Save"
      disabledReason={disabledReason}
    >
      <NameFields form={form} />
      <InterfaceFields
        form={form}
        groups={groups}
        subnets={networks.find(({ id }) => id === stored.network_id)?.subnets ?? []}
        isNew={false}
      />
    </FormPanel>
  );
}
