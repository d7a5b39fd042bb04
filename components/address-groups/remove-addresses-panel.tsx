'use client';

import { type ReactNode, useMemo } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { nameOf } from '@/components/ui/text';
import { removeAddressesAction } from '@/lib/panel/actions/address-groups';
import { quoted } from '@/lib/policy/parsed';
import { formatHostOrPrefix, prefixesOverlap, storedPrefix } from '@/lib/policy/prefix';
import type { AddressGroupRow } from '@/lib/views/address-groups';

import { AddressesField } from './addresses-field';
import { RemovalSummary } from './removal-summary';
import { addressesOf, partition, problemWith } from './typed-addresses';

export function RemoveAddressesPanel({
  group,
  stored,
}: {
  group: AddressGroupRow;
  stored: string[];
}): ReactNode {
  const prefixes = useMemo(() => stored.map(storedPrefix), [stored]);

  function overlapping(entries: readonly string[]): string[] {
    const sought = entries.map(storedPrefix);
    return prefixes
      .filter((prefix) => sought.some((other) => prefixesOverlap(prefix, other)))
      .map(formatHostOrPrefix);
  }

  function problemOf(text: string): string | undefined {
    const [stranger] = partition(text, stored).absent;
    if (stranger === undefined) return problemWith(text);
    const [near] = overlapping([stranger]);
    return `${quoted(stranger)} is not an entry of this group.${near ? ` It overlaps ${near}, which can only be removed whole.` : ''}`;
  }

  const form = useForm({
    initial: { addresses: '', entries: stored },
    revision: group.revision_number,
    validate: ({ addresses }) => ({ addresses: problemOf(addresses) }),
    previewed: true,
    submit: ({ addresses }, context, revision) =>
      removeAddressesAction({ id: group.id, revision }, addressesOf(addresses), context),
    success: 'Addresses removed',
  });
  const removed = partition(form.values.addresses, stored).present;
  const keptBy = overlapping(removed).filter((entry) => !removed.includes(entry));

  return (
    <FormPanel
      form={form}
      title={`Remove addresses from ${nameOf(group)}`}
      submitLabel="Remove addresses"
      disabledReason={group.denial}
      summary={<RemovalSummary group={group} removed={removed} keptBy={keptBy} />}
    >
      <AddressesField hint="Entries as the group lists them." {...form.field('addresses')} />
    </FormPanel>
  );
}
