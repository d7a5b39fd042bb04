'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { ListField, TextField } from '@/components/ui/field';
import { nameOf } from '@/components/ui/text';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { quarantineAction } from '@/lib/panel/actions/quarantine';
import { parseAddresses, splitList } from '@/lib/policy/parse-addresses';
import { formatPrefix, networkOf } from '@/lib/policy/prefix';

/** Puts an interface in quarantine, or changes the terms of one that it is in. */
export function QuarantinePanel({ stored }: { stored: Interface }): ReactNode {
  const { id, quarantine } = stored;
  const form = useForm({
    initial: { reason: quarantine?.reason ?? '', allow: quarantine?.allow.join(', ') ?? '' },
    // A member's edit meanwhile is no reason to refuse a new quarantine.
    revision: quarantine && stored.revision_number,
    validate: ({ reason, allow }) => ({
      reason: reason.trim() === '' ? 'Give a reason.' : undefined,
      allow: problemWith(allow),
    }),
    previewed: true,
    submit: ({ reason, allow }, context, revision) =>
      quarantineAction({ id, revision }, { reason, allow: splitList(allow) }, context),
    success: quarantine ? 'Quarantine changed' : 'Interface quarantined',
  });
  return (
    <FormPanel
      form={form}
      title={
        quarantine ? `Change the quarantine of ${nameOf(stored)}` : `Quarantine ${nameOf(stored)}`
      }
      description="All its traffic stops, open connections included, and its addresses leave every group that rules name. Lifting it restores what was there."
      submitLabel={quarantine ? 'Save quarantine' : 'Quarantine interface'}
      danger={!quarantine}
    >
      <TextField
        label="Reason"
        placeholder="It scans its neighbours"
        hint="The project's members read it."
        {...form.field('reason')}
      />
      <ListField
        label="Forensic source"
        optional
        placeholder="10.9.0.7"
        hint="Addresses or prefixes that may still connect to it, on any port. With none, the port is shut."
        {...form.field('allow')}
      />
    </FormPanel>
  );
}

function problemWith(text: string): string | undefined {
  if (text.trim() === '') return undefined;
  const parsed = parseAddresses(text);
  if (!parsed.ok) return parsed.message;
  const [wide] = parsed.value.widened;
  return (
    wide &&
    `${wide.text} is the whole of ${formatPrefix(networkOf(wide.prefix))}. Enter that, or the address alone.`
  );
}
