'use client';

import type { ReactNode } from 'react';

import { type Bound, SelectField, TextField } from '@/components/ui/field';
import { SwitchField } from '@/components/ui/toggles';
import { NETWORK_TYPES } from '@/lib/binding/model';
import { PROVIDER } from '@/lib/model/schemas/networks';

export const PROVIDER_DEFAULTS = {
  type: 'geneve',
  physnet: '',
  segment: '',
  vlan_transparent: false,
};
export const PROVIDER_ALIASES = {
  [PROVIDER.physnet]: 'physnet',
  [PROVIDER.id]: 'segment',
} as const;

type Values = typeof PROVIDER_DEFAULTS;

const isPhysical = (type: string): boolean => type === 'flat' || type === 'vlan';

/** The attributes of the fields that are shown. The default tunnel needs none. */
export function toProvider({ type, physnet, segment, vlan_transparent }: Values): object {
  return {
    [PROVIDER.type]: type === 'geneve' && !segment.trim() ? undefined : type,
    [PROVIDER.physnet]: (isPhysical(type) && physnet.trim()) || undefined,
    [PROVIDER.id]: (type !== 'flat' && segment.trim()) || undefined,
    vlan_transparent: type !== 'flat' && vlan_transparent,
  };
}

interface ProviderFieldsProps {
  type: Bound<string>;
  physnet: Bound<string>;
  segment: Bound<string>;
  transparent: Bound<boolean>;
}

export function ProviderFields({
  type,
  physnet,
  segment,
  transparent,
}: ProviderFieldsProps): ReactNode {
  const isVlan = type.value === 'vlan';
  return (
    <>
      <SelectField
        label="Carried as"
        hint="A vlan or flat network reaches machines outside OVN. This cannot be changed later."
        options={NETWORK_TYPES.map((value) => ({ value, label: value }))}
        {...type}
      />
      {isPhysical(type.value) && (
        <TextField
          label="Physical network"
          mono
          placeholder="physnet1"
          hint="As the chassis have it in ovn-bridge-mappings."
          {...physnet}
        />
      )}
      {type.value !== 'flat' && (
        <>
          <TextField
            label={isVlan ? 'VLAN' : 'Tunnel ID'}
            mono
            inputMode="numeric"
            optional={!isVlan}
            {...segment}
          />
          <SwitchField label="Carry guests' own VLAN tags" {...transparent} />
        </>
      )}
    </>
  );
}
