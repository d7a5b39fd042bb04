import { z } from 'zod';

import { VNIC_TYPES } from '@/lib/binding/model';

import { flag, isStorable, text, upToFirstFault, uuid } from '../validate';
import { hostOrPrefix, ipAddress, macAddress } from './addresses';
import { quarantineOutput } from './quarantine';
import { isDistinct, labels, standardInput, standardOutput } from './standard';

const MAX_GROUPS = 1000;

export const HOST_FIELD = 'binding:host_id';
export const VNIC_FIELD = 'binding:vnic_type';
export const PROFILE_FIELD = 'binding:profile';

const MAX_PROFILE_LENGTH = 4095;

const profile = z
  .record(z.string(), z.unknown())
  .refine(
    (value) => JSON.stringify(value).length <= MAX_PROFILE_LENGTH,
    `must be at most ${MAX_PROFILE_LENGTH} characters as JSON`,
  )
  .refine(holdsStorableText, 'must not hold a NUL or a broken Unicode character');

function holdsStorableText(value: unknown): boolean {
  if (typeof value === 'string') return isStorable(value);
  return (
    typeof value !== 'object' ||
    Object.entries(value ?? {})
      .flat()
      .every(holdsStorableText)
  );
}

const fixedIp = z
  .strictObject({ subnet_id: uuid.optional(), ip_address: ipAddress.optional() })
  .refine((given) => given.subnet_id ?? given.ip_address, 'needs a subnet_id or an ip_address');

const addressPair = z.strictObject({
  ip_address: hostOrPrefix.optional().describe('An address or a prefix; required'),
  mac_address: macAddress.optional().describe("By default the interface's own"),
});

export const ENFORCEMENT_MODES = ['enforce', 'monitor'] as const;
export type EnforcementMode = (typeof ENFORCEMENT_MODES)[number];

const settings = {
  admin_state_up: flag.optional(),
  mac_address: macAddress.optional(),
  fixed_ips: upToFirstFault(z.array(fixedIp))
    .optional()
    .describe('By default one free address of each family'),
  port_security_enabled: flag.optional().describe("By default the network's setting"),
  dhcp_ra_guard: flag
    .optional()
    .describe('For operators: false lets its guest be a DHCP server or an IPv6 router'),
  enforcement_mode: z
    .enum(ENFORCEMENT_MODES)
    .optional()
    .describe('In monitor mode its groups drop nothing, and what they would drop is recorded'),
  security_groups: upToFirstFault(
    z.array(uuid).max(MAX_GROUPS).refine(isDistinct, 'must not repeat a group'),
  )
    .nullish()
    .describe("By default the project's default group; [] or null for none"),
  allowed_address_pairs: upToFirstFault(z.array(addressPair)).nullish(),
  device_id: text.optional(),
  device_owner: text.optional(),
  extra_dhcp_opts: z.array(z.unknown()).max(0, 'is not supported').nullish(),
  [HOST_FIELD]: text.nullish().describe('For operators: the host that its guest runs on'),
  [VNIC_FIELD]: z.enum(VNIC_TYPES).optional().describe('It can change only while there is no host'),
  [PROFILE_FIELD]: profile.nullish().describe('For operators'),
};

export const interfaceCreate = z.strictObject({ ...standardInput, ...settings, network_id: text });
export const interfaceUpdate = z.strictObject({ ...labels, ...settings });

export const interfaceOutput = standardOutput.extend({
  name: z.string(),
  network_id: z.string(),
  status: z.enum(['ACTIVE', 'DOWN']).describe('ACTIVE while a chassis or an agent holds it'),
  admin_state_up: z.boolean(),
  mac_address: z.string(),
  fixed_ips: z.array(z.object({ subnet_id: z.string(), ip_address: z.string() })),
  port_security_enabled: z.boolean(),
  dhcp_ra_guard: z
    .boolean()
    .describe('With port security, its DHCP replies and router advertisements are dropped'),
  enforcement_mode: z.enum(ENFORCEMENT_MODES),
  quarantine: quarantineOutput.optional().describe('Only while an operator has it in quarantine'),
  security_groups: z.array(z.string()),
  allowed_address_pairs: z.array(z.object({ ip_address: z.string(), mac_address: z.string() })),
  device_id: z.string(),
  device_owner: z.string(),
  extra_dhcp_opts: z.array(z.unknown()),
  [HOST_FIELD]: z.string().optional().describe('Shown to operators only'),
  [VNIC_FIELD]: z.string(),
  [PROFILE_FIELD]: z.record(z.string(), z.unknown()).optional().describe('For operators'),
  'binding:vif_type': z
    .string()
    .optional()
    .describe('For operators: unbound, binding_failed, or how to plug it in'),
  'binding:vif_details': z.record(z.string(), z.unknown()).optional().describe('For operators'),
});

export type Interface = z.infer<typeof interfaceOutput>;
export type InterfaceChanges = z.infer<typeof interfaceUpdate>;

/** Whether its groups and the default deny hold. */
export function isEnforcing(port: {
  port_security_enabled: boolean;
  enforcement_mode: string;
}): boolean {
  return port.port_security_enabled && port.enforcement_mode !== 'monitor';
}
