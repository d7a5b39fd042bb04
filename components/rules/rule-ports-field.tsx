'use client';

import { Asterisk, Hash } from 'lucide-react';
import type { ReactNode } from 'react';

import { TextField } from '@/components/ui/field';
import { MenuItem, MenuSeparator } from '@/components/ui/menu';
import { parsePorts } from '@/lib/policy/parse-ports';
import { formatRanges } from '@/lib/policy/port-set';
import type { Choice } from '@/lib/views/rule-editor';

import { ChoiceLabel, type Editing, type Fix, hintFor, matching, Remarks } from './editing';
import { TokenField } from './token-field';

const HINT = 'Numbers, ranges and service names. For every port, type "all".';

export function RulePortsField({
  defaultName,
  ...editing
}: Editing & { defaultName: string }): ReactNode {
  const { form, reading, choices, names } = editing;
  const { ports, portGroupId } = form.values;
  const { newPortGroup } = reading;
  const listOf = (id: string): string => formatRanges(choices.ports[id] ?? []);

  const parsed = parsePorts(ports);
  const services = parsed.ok ? parsed.value.services : [];
  const expansions = services.map(({ name, port }) => `${name} is ${port}`).join(', ');

  const newList = newPortGroup && formatRanges(newPortGroup.ranges);
  const candidates = parsed.ok
    ? choices.portGroups.filter(({ id }) => listOf(id) === newList).slice(0, 1)
    : matching(choices.portGroups, ports);
  const suggest = ({ id, name }: Choice): Fix => ({
    label: `Use port group ${name}`,
    patch: { ports: '', portGroupId: id },
  });

  const usualHint = portGroupId ? 'The rule follows every change to this port group.' : HINT;
  const menu = (
    <>
      <MenuItem
        onSelect={() =>
          form.set({ portGroupId: null, ports: ports.trim() ? `${ports.trim()}, all` : 'all' })
        }
      >
        <Asterisk /> All ports
      </MenuItem>
      {choices.portGroups.length > 0 && <MenuSeparator />}
      {choices.portGroups.map((choice) => (
        <MenuItem
          key={choice.id}
          onSelect={() =>
            form.set({ portGroupId: choice.id, ...(isOnlyAll(ports) && { ports: '' }) })
          }
        >
          <Hash /> <ChoiceLabel {...choice} detail={listOf(choice.id) || 'no ports'} />
        </MenuItem>
      ))}
    </>
  );

  return (
    <>
      <div>
        <TokenField
          label="Ports"
          placeholder="80, 443, 500-600"
          hint={
            candidates.length > 0 && !parsed.ok
              ? usualHint
              : hintFor(editing, 'ports', expansions || usualHint)
          }
          token={
            portGroupId === null
              ? undefined
              : { icon: <Hash />, text: names.get(portGroupId) ?? "another project's port group" }
          }
          onRemoveToken={() => form.set({ portGroupId: null })}
          menu={menu}
          takesFirstFocus
          {...form.field('ports')}
        />
        <Remarks {...editing} field="ports" suggestions={candidates.map(suggest)} />
      </div>
      {newPortGroup && (
        <TextField
          label="Name of the new port group"
          placeholder={defaultName}
          hint="Several ranges are saved as a port group, which other rules can use too."
          optional
          {...form.field('portGroupName')}
        />
      )}
    </>
  );
}

/** "All ports" is a choice like any port group, so another choice replaces it. */
function isOnlyAll(ports: string): boolean {
  return ports.trim() === 'all';
}
