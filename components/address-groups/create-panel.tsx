'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { hrefOf } from '@/components/links/object-link';
import type { CreatePanelProps } from '@/components/objects/create-panel-props';
import { checkName, NameFields } from '@/components/objects/name-fields';
import { useRouter } from '@/components/ui/navigation';
import { createAddressGroupAction } from '@/lib/panel/actions/address-groups';

import { AddressesField } from './addresses-field';
import { addressesOf, problemWith } from './typed-addresses';

export function CreateAddressGroupPanel({
  projectId,
  disabledReason,
}: CreatePanelProps): ReactNode {
  const router = useRouter();
  const form = useForm({
    initial: { name: '', description: '', addresses: '' },
    validate: (values) => ({
      ...checkName(values),
      addresses: values.addresses.trim() === '' ? undefined : problemWith(values.addresses),
    }),
    submit: (values, context) =>
      createAddressGroupAction(
        {
          ...values,
          project_id: projectId,
          addresses: addressesOf(values.addresses),
        },
        context,
      ),
    success: 'Address group created',
    onSuccess: ({ id }) => router.replace(hrefOf('address_group', id)),
  });
  return (
    <FormPanel
      form={form}
      title="New address group"
      description="It admits nobody until a security group rule uses it."
      submitLabel="Create address group"
      disabledReason={disabledReason}
    >
      <NameFields form={form} example="offices" />
      <AddressesField
        optional
        hint="IPv4 or IPv6. Left blank, the group matches nothing."
        {...form.field('addresses')}
      />
    </FormPanel>
  );
}
