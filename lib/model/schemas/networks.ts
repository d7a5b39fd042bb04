import { z } from 'zod';

import { NETWORK_TYPES } from '@/lib/binding/model';

import { flag } from '../validate';
import { physnetName } from './binding';
import { labels, standardInput, standardOutput } from './standard';

/** 1500 less Geneve's headers. */
export const DEFAULT_MTU = 1442;

export const PROVIDER = {
  type: 'provider:network_type',
  physnet: 'provider:physical_network',
  id: 'provider:segmentation_id',
} as const;

const LARGEST_VNI = 2 ** 24 - 1;

/** The `openstack` command sends it as text. */
const segmentationId = z.preprocess(
  (given) => (typeof given === 'string' && /^\d+$/.test(given) ? Number(given) : given),
  z.int().min(1).max(LARGEST_VNI),
);

const settings = {
  admin_state_up: flag.optional().describe('False shuts every interface on the network'),
  port_security_enabled: flag.optional().describe('The default for new interfaces'),
  mtu: z.int().min(68).max(9216).optional(),
  shared: flag.optional().describe('For operators: shares it with every project'),
  'router:external': flag.refine((value) => !value, 'Portcullis has no routers').optional(),
};

export const networkCreate = z.strictObject({
  ...standardInput,
  ...settings,
  vlan_transparent: flag.optional().describe("Its guests' own VLAN tags are carried"),
  [PROVIDER.type]: z.enum(NETWORK_TYPES).nullish().describe('For operators; by default geneve'),
  [PROVIDER.physnet]: physnetName.nullish().describe('For vlan and flat'),
  [PROVIDER.id]: segmentationId.nullish().describe('Required for vlan'),
});
export const networkUpdate = z.strictObject({ ...labels, ...settings });

export const networkOutput = standardOutput.extend({
  name: z.string(),
  status: z.enum(['ACTIVE', 'DOWN']),
  admin_state_up: z.boolean(),
  port_security_enabled: z.boolean(),
  mtu: z.int(),
  shared: z.boolean(),
  'router:external': z.boolean(),
  subnets: z.array(z.string()),
  vlan_transparent: z.boolean(),
  [PROVIDER.type]: z.string().optional().describe('These three are shown to operators only'),
  [PROVIDER.physnet]: z.string().nullable().optional(),
  [PROVIDER.id]: z.int().nullable().optional(),
});

export type Network = z.infer<typeof networkOutput>;
export type NewNetwork = z.infer<typeof networkCreate>;
