'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { ListField, TextField } from '@/components/ui/field';
import { updateInstanceAction } from '@/lib/panel/actions/instances';
import type { Instance } from '@/lib/resources/instances/schema';

import { toBody, valuesOf } from './instance-form';
import { UserDataField } from './user-data-field';

interface InstancePanelProps {
  instance: Instance;
  userData: string | null;
  disabledReason: string | undefined;
}

export function InstancePanel({
  instance,
  userData,
  disabledReason,
}: InstancePanelProps): ReactNode {
  const form = useForm({
    initial: valuesOf(instance, userData),
    revision: instance.revision_number,
    submit: (values, context, revision_number) =>
      updateInstanceAction(
        instance.interface_id,
        {
          ...toBody(values, userData),
          revision_number,
        },
        context,
      ),
    success: 'Instance data saved',
    describe: (field) => (field === 'user_data' ? 'not shown' : undefined),
  });
  return (
    <FormPanel
      form={form}
      title="Instance data"
      description="What cloud-init reads from the metadata service when the guest boots."
      submitLabel="Save"
      disabledReason={disabledReason}
    >
      <TextField
        label="Hostname"
        hint="By default, one is made from its address."
        optional
        mono
        {...form.field('hostname')}
      />
      <ListField
        label="SSH keys"
        hint="Public keys, one on each line."
        placeholder="ssh-ed25519 AAAA…"
        optional
        {...form.field('ssh_keys')}
      />
      <UserDataField {...form.field('user_data')} />
      <TextField label="Availability zone" optional mono {...form.field('availability_zone')} />
      <TextField
        label="Instance id"
        hint="A new id makes cloud-init run its first-boot setup again."
        placeholder={instance.interface_id}
        optional
        mono
        {...form.field('instance_id')}
      />
    </FormPanel>
  );
}
