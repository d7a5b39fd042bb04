'use client';

import { type ReactNode, useMemo } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { nameOf } from '@/components/ui/text';
import { addAddressesAction } from '@/lib/panel/actions/address-groups';
import type { AddressGroupRow } from '@/lib/views/address-groups';

import { AddressList } from './address-list';
import { AddressesField } from './addresses-field';
import { compared, partition, problemWith } from './typed-addresses';

export function AddAddressesPanel({
  group,
  stored,
}: {
  group: AddressGroupRow;
  stored: string[];
}): ReactNode {
  const known = useMemo(() => new Set(stored), [stored]);
  const form = useForm({
    initial: { addresses: '', entries: compared(stored) },
    revision: group.revision_number,
    validate: ({ addresses }) => ({
      addresses:
        partition(addresses, known).absent.length > 0
          ? undefined
          : (problemWith(addresses) ?? 'The group already has all of these.'),
    }),
    previewed: true,
    submit: ({ addresses }, context, revision) =>
      addAddressesAction({ id: group.id, revision }, partition(addresses, known).absent, context),
    success: 'Addresses added',
  });
  const { present } = partition(form.values.addresses, known);

  return (
    <FormPanel
      form={form}
      title={`Add addresses to ${nameOf(group)}`}
      submitLabel="Add addresses"
      disabledReason={group.entriesDenial}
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
