'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { nameOf } from '@/components/ui/text';
import { addAddressesAction } from '@/lib/panel/actions/address-groups';
import type { AddressGroupRow } from '@/lib/views/address-groups';

import { AddressList } from './address-list';
import { AddressesField } from './addresses-field';
import { partition, problemWith } from './typed-addresses';

export function AddAddressesPanel({
  group,
  stored,
}: {
  group: AddressGroupRow;
  stored: string[];
}): ReactNode {
  const form = useForm({
    initial: { addresses: '', entries: stored },
    revision: group.revision_number,
    validate: ({ addresses }) => ({
      addresses:
        partition(addresses, stored).absent.length > 0
          ? undefined
          : (problemWith(addresses) ?? 'The group already has all of these.'),
    }),
    previewed: true,
    submit: ({ addresses }, context, revision) =>
      addAddressesAction({ id: group.id, revision }, partition(addresses, stored).absent, context),
    success: 'Addresses added',
  });
  const { present } = partition(form.values.addresses, stored);

  return (
    <FormPanel
      form={form}
      title={`Add addresses to ${nameOf(group)}`}
      submitLabel="Add addresses"
      disabledReason={group.denial}
    >
      <AddressesField {...form.field('addresses')} />
      {present.length > 0 && (
        <p className="text-muted">
          Already in the group: <AddressList addresses={present} />
        </p>
      )}
    </FormPanel>
  );
}
