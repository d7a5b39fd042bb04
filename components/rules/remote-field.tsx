'use client';

import { Globe, MapPin, Shield } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';

import { MenuItem, MenuSeparator } from '@/components/ui/menu';
import { Segmented } from '@/components/ui/toggles';
import type { Names } from '@/lib/policy/describe-rule';
import type { ChosenRemote } from '@/lib/policy/rule-form/form';

import { ChoiceLabel, type Editing, type Fix, hintFor, matching, Remarks } from './editing';
import { TokenField } from './token-field';

const KINDS = {
  group: { noun: 'group', list: 'groups', Icon: Shield },
  'address-group': { noun: 'address group', list: 'addressGroups', Icon: MapPin },
} as const;
const KIND_NAMES = ['group', 'address-group'] as const;

const HINTS = {
  typed: 'Addresses or prefixes, IPv4 or IPv6. Each becomes a rule.',
  anywhere: 'Every address, the whole internet included.',
  group: "The addresses of the group's members, now and later.",
  'address-group': 'The rule follows every change to this address group.',
};

const FAMILIES = [
  { value: 'both', label: 'IPv4 and IPv6' },
  { value: 'IPv4', label: 'IPv4 only' },
  { value: 'IPv6', label: 'IPv6 only' },
] as const;

export function RemoteField(editing: Editing): ReactNode {
  const { form, reading, choices, names } = editing;
  const { direction, addresses, remote } = form.values;
  const label = direction === 'ingress' ? 'Source' : 'Destination';

  const isUnreadable = reading.problems.some(({ field }) => field === 'addresses');
  const suggestions = KIND_NAMES.flatMap((kind) =>
    matching(choices[KINDS[kind].list], isUnreadable ? addresses : '').map(({ id, name }): Fix => ({
      label: `Use ${KINDS[kind].noun} ${name}`,
      patch: { addresses: '', remote: { kind, id } },
    })),
  );

  const menu = (
    <>
      <MenuItem onSelect={() => form.set({ remote: { kind: 'anywhere' } })}>
        <Globe /> Anywhere
      </MenuItem>
      {KIND_NAMES.map((kind) => {
        const { list, noun, Icon } = KINDS[kind];
        return (
          <Fragment key={kind}>
            {choices[list].length > 0 && <MenuSeparator />}
            {choices[list].map((choice) => (
              <MenuItem
                key={choice.id}
                onSelect={() => form.set({ remote: { kind, id: choice.id } })}
              >
                <Icon /> <ChoiceLabel {...choice} />{' '}
                <span className="ml-auto pl-2 text-xs whitespace-nowrap text-faint">{noun}</span>
              </MenuItem>
            ))}
          </Fragment>
        );
      })}
    </>
  );

  const usualHint = HINTS[remote?.kind ?? 'typed'];
  return (
    <>
      <div>
        <TokenField
          label={label}
          placeholder="192.0.2.0/24"
          hint={suggestions.length > 0 ? usualHint : hintFor(editing, 'addresses', usualHint)}
          token={remote ? tokenOf(remote, names) : undefined}
          onRemoveToken={() => form.set({ remote: null })}
          menu={menu}
          {...form.field('addresses')}
        />
        <Remarks {...editing} field="addresses" suggestions={suggestions} />
      </div>
      {remote && (
        <Segmented label="Address families" options={FAMILIES} {...form.field('families')} />
      )}
    </>
  );
}

function tokenOf(remote: ChosenRemote, names: Names): { icon: ReactNode; text: string } {
  if (remote.kind === 'anywhere') {
    return { icon: <Globe className="text-exposure-public" />, text: 'Anywhere' };
  }
  const { Icon, noun } = KINDS[remote.kind];
  return { icon: <Icon />, text: names.get(remote.id) ?? `another project's ${noun}` };
}
