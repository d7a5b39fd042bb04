'use client';

import { type ReactNode, useMemo } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { nameOf } from '@/components/ui/text';
import { removeAddressesAction } from '@/lib/panel/actions/address-groups';
import { quoted } from '@/lib/policy/parsed';
import { storedPrefix } from '@/lib/policy/prefix';
import { addressSet } from '@/lib/policy/sets/address-set';
import { meets } from '@/lib/policy/sets/edges';
import type { AddressGroupRow } from '@/lib/views/address-groups';

import { AddressesField } from './addresses-field';
import { RemovalSummary } from './removal-summary';
import { addressesOf, compared, partition, problemWith } from './typed-addresses';

export function RemoveAddressesPanel({
  group,
  stored,
}: {
  group: AddressGroupRow;
  stored: string[];
}): ReactNode {
  const known = useMemo(() => new Set(stored), [stored]);
  const spans = useMemo(() => stored.map((entry) => addressSet([storedPrefix(entry)])), [stored]);

  function overlapping(entries: readonly string[]): string[] {
    if (entries.length === 0) return [];
    const sought = addressSet(entries.map(storedPrefix));
    return stored.filter((_, index) => meets(spans[index] ?? [], sought));
  }

  function problemOf(text: string): string | undefined {
    const [stranger] = partition(text, known).absent;
    if (stranger === undefined) return problemWith(text);
    const [near] = overlapping([stranger]);
    return `${quoted(stranger)} is not an entry of this group.${near ? ` It overlaps ${near}, which can only be removed whole.` : ''}`;
  }

  const form = useForm({
    initial: { addresses: '', entries: compared(stored) },
    revision: group.revision_number,
    validate: ({ addresses }) => ({ addresses: problemOf(addresses) }),
    previewed: true,
    submit: ({ addresses }, context, revision) =>
      removeAddressesAction({ id: group.id, revision }, addressesOf(addresses), context),
    success: 'Addresses removed',
  });
  const removed = partition(form.values.addresses, known).present;
  const gone = new Set(removed);
  const keptBy = overlapping(removed).filter((entry) => !gone.has(entry));

  return (
    <FormPanel
      form={form}
      title={`Remove addresses from ${nameOf(group)}`}
      submitLabel="Remove addresses"
      disabledReason={group.entriesDenial}
      summary={<RemovalSummary group={group} removed={removed} keptBy={keptBy} />}
    >
      <AddressesField hint="Entries as the group lists them." {...form.field('addresses')} />
    </FormPanel>
  );
}
