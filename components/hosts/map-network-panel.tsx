'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { SelectField, TextField } from '@/components/ui/field';
import { nameOf } from '@/components/ui/text';
import { mapNetworkAction } from '@/lib/panel/actions/hosts';
import type { NetworkChoice } from '@/lib/views/hosts';

export function MapNetworkPanel({
  hostId,
  networks,
}: {
  hostId: string;
  networks: NetworkChoice[];
}): ReactNode {
  const form = useForm({
    initial: { network_id: '', bridge: '' },
    validate: ({ network_id }) => ({ network_id: network_id ? undefined : 'Choose a network.' }),
    submit: (values, context) => mapNetworkAction(hostId, values, context),
    success: 'Network mapped',
  });
  const options = networks.map((each) => ({
    value: each.id,
    label: `${each.projectName} / ${nameOf(each)}`,
  }));
  return (
    <FormPanel
      form={form}
      title="Map a network"
      description="Its interfaces can then be placed on this host."
      submitLabel="Map network"
    >
      <SelectField
        label="Network"
        placeholder="Choose a network"
        options={options}
        {...form.field('network_id')}
      />
      <TextField
        label="Bridge"
        mono
        placeholder="br-shop"
        hint="An Open vSwitch bridge that carries this network alone."
        {...form.field('bridge')}
      />
    </FormPanel>
  );
}
