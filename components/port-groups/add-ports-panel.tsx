'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { PortList } from '@/components/ports/port-list';
import { Notice } from '@/components/ui/notice';
import { nameOf } from '@/components/ui/text';
import { type EntryChange, notAmong } from '@/lib/policy/port-entries';
import { formatRange, intersect, portSet } from '@/lib/policy/port-set';
import type { PortGroupRow } from '@/lib/views/port-groups';

import { EntriesField } from './entries-field';
import { saveChange } from './save-change';
import { entriesOf, problemWith } from './typed-entries';

export function AddPortsPanel({ group }: { group: PortGroupRow }): ReactNode {
  function plan(text: string): EntryChange {
    return { remove: [], add: notAmong(group.entries, entriesOf(text)) };
  }

  const form = useForm({
    initial: { ports: '', entries: group.entries.map(formatRange) },
    revision: group.revision_number,
    validate: ({ ports }) => ({
      ports:
        problemWith(ports) ??
        (plan(ports).add.length === 0 ? 'The group already has all of these.' : undefined),
    }),
    previewed: true,
    submit: ({ ports }, context, revision) =>
      saveChange({ id: group.id, revision }, plan(ports), context),
    success: 'Ports added',
  });
  const known = intersect(portSet(group.entries), portSet(entriesOf(form.values.ports)));

  return (
    <FormPanel
      form={form}
      title={`Add ports to ${nameOf(group)}`}
      description={<PortList ranges={group.entries} limit={24} />}
      submitLabel="Add ports"
      disabledReason={group.entriesDenial}
    >
      <EntriesField {...form.field('ports')} />
      {known.length > 0 && (
        <Notice>
          <p>
            The group already matches <PortList ranges={known} />.
          </p>
        </Notice>
      )}
    </FormPanel>
  );
}
