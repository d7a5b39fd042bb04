'use client';

import { type ReactNode, useId } from 'react';

import type { Form } from '@/components/form/use-form';
import { Badge } from '@/components/ui/badge';
import { type Bound, FieldNote, ListField, TextField } from '@/components/ui/field';
import { Notice } from '@/components/ui/notice';
import { Segmented, SwitchField } from '@/components/ui/toggles';
import { countsAsGroupSource } from '@/lib/policy/group-source';
import { storedPrefix } from '@/lib/policy/prefix';
import type { GroupChoice } from '@/lib/views/interfaces';

import { type InterfaceForm, parsePairs } from './interface-form';

type FieldsForm = Pick<Form<InterfaceForm>, 'field' | 'values'>;

const ADDRESSING = [
  { value: 'automatic', label: 'Automatic' },
  { value: 'typed', label: 'Specific' },
  { value: 'none', label: 'None' },
] as const;

const ADDRESSING_HINTS = {
  automatic: 'One free address of each family that the network has.',
  typed: undefined,
  none: 'The guest can then use no IP address, or any if its network has no subnet.',
};

interface InterfaceFieldsProps {
  form: FieldsForm;
  groups: readonly GroupChoice[];
  subnets: readonly string[];
  isNew: boolean;
}

export function InterfaceFields({ form, groups, subnets, isNew }: InterfaceFieldsProps): ReactNode {
  const { addressing, port_security_enabled: isFiltered } = form.values;
  return (
    <>
      <Segmented
        label="Addresses"
        options={ADDRESSING.filter(({ value }) => isNew || value !== 'automatic')}
        hint={ADDRESSING_HINTS[addressing]}
        error={addressing === 'typed' ? undefined : form.field('fixed_ips').error}
        value={addressing}
        onChange={form.field('addressing').onChange}
      />
      {addressing === 'typed' && (
        <ListField
          label="IP addresses"
          hint={
            subnets.length > 0 ? `In ${subnets.join(' or ')}.` : 'The network has no subnet yet.'
          }
          {...form.field('fixed_ips')}
        />
      )}
      <SwitchField
        label="Port security"
        hint="Filters traffic by security groups, and drops forged source addresses."
        {...form.field('port_security_enabled')}
      />
      {isFiltered ? (
        <>
          <GroupsField groups={groups} {...form.field('security_groups')} />
          <PairsField form={form} />
        </>
      ) : (
        <Notice tone="warn" title="Nothing will be filtered">
          All traffic passes both ways, from any address. The interface will be in no security group
          and have no address pairs.
        </Notice>
      )}
      <TextField
        label="MAC address"
        placeholder={isNew ? 'Automatic' : 'Unchanged'}
        optional
        mono
        {...form.field('mac_address')}
      />
      <SwitchField
        label="Admin state up"
        hint="While it is down, the interface passes no traffic."
        {...form.field('admin_state_up')}
      />
    </>
  );
}

interface GroupsFieldProps extends Bound<string[]> {
  groups: readonly GroupChoice[];
  error?: string;
}

export function GroupsField({ groups, value, onChange, error }: GroupsFieldProps): ReactNode {
  const noteId = useId();
  const hint =
    value.length === 0
      ? 'In no group, the interface can neither send nor receive.'
      : 'Traffic passes if a rule of any of these allows it.';
  return (
    <fieldset aria-describedby={noteId} className="min-w-0">
      <legend className="mb-1.5 font-medium">Security groups</legend>
      <div className="max-h-52 overflow-y-auto rounded-md border border-line-strong bg-surface p-1">
        {groups.map(({ id, name, sharedBy, stateful }) => (
          <label
            key={id}
            className="flex min-h-7 items-center gap-2.5 rounded px-1.5 hover:bg-hover"
          >
            <input
              type="checkbox"
              checked={value.includes(id)}
              aria-invalid={error ? true : undefined}
              className="size-4 shrink-0 accent-ink"
              onChange={({ target }) =>
                onChange(
                  target.checked ? [...value, id].sort() : value.filter((kept) => kept !== id),
                )
              }
            />
            <span className="min-w-0 wrap-anywhere">{name}</span>{' '}
            {sharedBy !== undefined && <span className="text-xs text-faint">from {sharedBy}</span>}{' '}
            {!stateful && <Badge>Stateless</Badge>}
          </label>
        ))}
      </div>
      <FieldNote id={noteId} hint={hint} error={error} />
    </fieldset>
  );
}

function PairsField({ form }: { form: FieldsForm }): ReactNode {
  const pairs = parsePairs(form.values.allowed_address_pairs);
  const tooWide = (pairs.ok ? pairs.value : [])
    .map((pair) => pair.ip_address)
    .filter((address) => !countsAsGroupSource(storedPrefix(address)));
  return (
    <div className="space-y-2">
      <ListField
        label="Allowed address pairs"
        placeholder="192.0.2.100 00:00:5e:00:01:01"
        hint="More addresses or prefixes that it may send from, each with a MAC address if that differs."
        optional
        {...form.field('allowed_address_pairs')}
      />
      {tooWide.length > 0 && (
        <Notice tone="warn" title="Too wide to count as a group source">
          The interface may send from <span className="font-mono">{tooWide.join(', ')}</span>, but
          rules that name its groups will not admit those addresses.
        </Notice>
      )}
    </div>
  );
}
