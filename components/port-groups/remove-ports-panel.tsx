'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { PortList } from '@/components/ports/port-list';
import { nameOf } from '@/components/ui/text';
import { CheckboxField } from '@/components/ui/toggles';
import { planRemoval, splitsFor } from '@/lib/policy/port-entries';
import { formatRange, portSet, subtract } from '@/lib/policy/port-set';
import type { PortGroupRow } from '@/lib/views/port-groups';

import { EntriesField } from './entries-field';
import { saveChange } from './save-change';
import { StillMatched } from './still-matched';
import { entriesOf, problemWith } from './typed-entries';

interface Values {
  ports: string;
  split: boolean;
}

export function RemovePortsPanel({ group }: { group: PortGroupRow }): ReactNode {
  const plan = ({ ports, split }: Values) =>
    planRemoval(group.entries, portSet(entriesOf(ports)), split);

  function problemOf(values: Values): string | undefined {
    if (plan(values).remove.length > 0) return undefined;
    if (plan({ ...values, split: true }).remove.length > 0)
      return 'These lie inside a range. To remove them, split it.';
    return problemWith(values.ports) ?? 'The group has none of these ports.';
  }

  const form = useForm({
    initial: { ports: '', split: true, entries: group.entries.map(formatRange) },
    revision: group.revision_number,
    validate: (values) => ({ ports: problemOf(values) }),
    previewed: true,
    submit: (values, context, revision) =>
      saveChange({ id: group.id, revision }, plan(values), context),
    success: 'Ports removed',
  });
  const unwanted = portSet(entriesOf(form.values.ports));
  const splits = splitsFor(group.entries, unwanted);
  const absent = subtract(unwanted, portSet(group.entries));

  return (
    <FormPanel
      form={form}
      title={`Remove ports from ${nameOf(group)}`}
      description={<PortList ranges={group.entries} limit={24} />}
      submitLabel={splits.length > 0 && form.values.split ? 'Split and remove' : 'Remove ports'}
      disabledReason={group.entriesDenial}
      summary={<StillMatched group={group} change={plan(form.values)} unwanted={unwanted} />}
    >
      <EntriesField
        placeholder="80, 550"
        hint="Whole entries, or any ports inside a range."
        {...form.field('ports')}
      />
      {absent.length > 0 && (
        <p className="text-muted">
          Not in the group: <PortList ranges={absent} />
        </p>
      )}
      {splits.length > 0 && (
        <CheckboxField
          label={
            splits.length === 1
              ? 'Split the range that holds them'
              : 'Split the ranges that hold them'
          }
          hint={splits.map(({ entry, pieces }) => (
            <p key={formatRange(entry)} className="text-muted">
              <PortList ranges={[entry]} /> becomes <PortList ranges={pieces} />
            </p>
          ))}
          {...form.field('split')}
        />
      )}
    </FormPanel>
  );
}
