import { z } from 'zod';

import { flag, text, upToFirstFault } from '../validate';
import { isDistinct } from './standard';

export const BINDING_FAILED = 'binding_failed';
export const UNBOUND = 'unbound';

export const VLAN_IDS = { min: 1, max: 4094 } as const;

/** `ovn-bridge-mappings` is split at commas and colons. */
export const physnetName = text
  .max(64)
  .regex(/^\w[\w.-]*$/, 'must be letters, digits, dots, dashes or underscores');

const vlanId = z.int().min(VLAN_IDS.min).max(VLAN_IDS.max);

export const rackSwitchInput = z
  .strictObject({
    budget: z.int().min(0).max(100_000).describe('How many logical entries its table holds'),
    vlan_min: vlanId.default(1000).describe('The first VLAN that it may hand down'),
    vlan_max: vlanId.default(1999),
  })
  .refine(({ vlan_min, vlan_max }) => vlan_min <= vlan_max, {
    path: ['vlan_max'],
    message: 'must not be below vlan_min',
  });

export const wiringInput = z
  .strictObject({
    sriov_physnets: upToFirstFault(
      z.array(physnetName).max(64).refine(isDistinct, 'must not repeat a name'),
    )
      .default([])
      .describe('The physical networks on which the host has an SR-IOV NIC'),
    rack_switch: text.nullable().default(null).describe('The switch that it is cabled to'),
    rack_physnet: physnetName.nullable().default(null).describe("That cable's physical network"),
    vepa: flag.default(false).describe('Its NICs send every frame to the switch'),
  })
  .refine(({ rack_switch, rack_physnet }) => (rack_switch === null) === (rack_physnet === null), {
    path: ['rack_physnet'],
    message: 'must be given together with rack_switch',
  });

export const wiringOutput = z.object({
  sriov_physnets: z.array(z.string()),
  rack_switch: z.string().nullable(),
  rack_physnet: z.string().nullable(),
  vepa: z.boolean(),
});

export const rackSwitchOutput = z.object({
  budget: z.int(),
  vlan_min: z.int(),
  vlan_max: z.int(),
  entries: z.int().describe('How much of the budget is taken'),
});

export type Wiring = z.infer<typeof wiringOutput>;
export type RackSwitch = z.infer<typeof rackSwitchOutput>;
