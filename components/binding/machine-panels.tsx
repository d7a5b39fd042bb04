'use client';

import type { ReactNode } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { SelectField, TextField } from '@/components/ui/field';
import { SwitchField } from '@/components/ui/toggles';
import { setRackSwitchAction, setWiringAction } from '@/lib/panel/actions/hosts';
import type { Machine } from '@/lib/views/machines';

const notANumber = (typed: string): string | undefined =>
  /^\d+$/.test(typed.trim()) ? undefined : 'Enter a whole number.';

export function WiringPanel({
  machine,
  switches,
}: {
  machine: Machine;
  switches: string[];
}): ReactNode {
  const { name, wiring } = machine;
  const form = useForm({
    initial: {
      sriov_physnets: wiring.sriov_physnets.join(', '),
      rack_switch: wiring.rack_switch ?? '',
      rack_physnet: wiring.rack_physnet ?? '',
      vepa: wiring.vepa,
    },
    validate: ({ rack_switch, rack_physnet }) => ({
      rack_physnet: rack_switch && !rack_physnet.trim() ? 'Name the physical network.' : undefined,
    }),
    submit: ({ sriov_physnets, rack_switch, rack_physnet, vepa }, context) =>
      setWiringAction(
        name,
        {
          sriov_physnets: sriov_physnets.split(/[\s,]+/).filter(Boolean),
          ...(rack_switch && { rack_switch, rack_physnet: rack_physnet.trim(), vepa }),
        },
        context,
      ),
    success: 'Wiring saved',
  });
  const options = ['', ...switches].map((value) => ({ value, label: value || 'None' }));
  return (
    <FormPanel
      form={form}
      title={`Wiring of ${name}`}
      description="Portcullis cannot see cables or NIC settings, and believes what is declared here."
      submitLabel="Save"
    >
      <TextField
        label="SR-IOV physical networks"
        mono
        optional
        placeholder="physnet1"
        hint="Those on which the host has an SR-IOV NIC."
        {...form.field('sriov_physnets')}
      />
      <SelectField label="Rack switch" options={options} {...form.field('rack_switch')} />
      {form.values.rack_switch && (
        <>
          <TextField label="Physical network of the cable" mono {...form.field('rack_physnet')} />
          <SwitchField
            label="Its NICs are in VEPA mode"
            hint="Otherwise two guests on one NIC talk unseen, and the switch claims neither."
            {...form.field('vepa')}
          />
        </>
      )}
    </FormPanel>
  );
}

export function RackSwitchPanel({ machine }: { machine: Machine }): ReactNode {
  const { name, rack_switch: rack } = machine;
  const form = useForm({
    initial: {
      isSwitch: true,
      budget: String(rack?.budget ?? ''),
      vlan_min: String(rack?.vlan_min ?? 1000),
      vlan_max: String(rack?.vlan_max ?? 1999),
    },
    validate: ({ isSwitch, budget, vlan_min, vlan_max }) =>
      isSwitch
        ? {
            budget: notANumber(budget),
            vlan_min: notANumber(vlan_min),
            vlan_max: notANumber(vlan_max),
          }
        : {},
    submit: ({ isSwitch, budget, vlan_min, vlan_max }, context) =>
      setRackSwitchAction(
        name,
        isSwitch
          ? { budget: Number(budget), vlan_min: Number(vlan_min), vlan_max: Number(vlan_max) }
          : null,
        context,
      ),
    success: 'Rack switch saved',
  });
  const numeric = { mono: true, inputMode: 'numeric', disabled: !form.values.isSwitch } as const;
  return (
    <FormPanel
      form={form}
      title={`${name} as a rack switch`}
      description="Its agent then filters the direct interfaces of the hosts that are cabled to it."
      submitLabel="Save"
    >
      {rack && <SwitchField label="It is a rack switch" {...form.field('isSwitch')} />}
      <TextField
        label="Budget"
        hint="Logical entries: for each rule of each interface, its port ranges times its addresses."
        {...numeric}
        {...form.field('budget')}
      />
      <div className="grid grid-cols-2 gap-3">
        <TextField label="First dynamic VLAN" {...numeric} {...form.field('vlan_min')} />
        <TextField label="Last dynamic VLAN" {...numeric} {...form.field('vlan_max')} />
      </div>
    </FormPanel>
  );
}
