import { z } from 'zod';

import { text, upToFirstFault, uuid } from '../validate';
import { ipAddress, macAddress } from './addresses';
import { interfaceUpdate } from './interfaces';

const addresses = {
  mac_address: macAddress.optional().describe("By default the port's own"),
  ip_addresses: upToFirstFault(z.array(ipAddress).min(1, 'needs at least one address'))
    .optional()
    .describe('In place of all that the port lists'),
  version: text.optional().describe('As listed. The call is refused if the port has changed since'),
};

export const adoptInput = z.strictObject({
  project_id: text.optional(),
  security_groups: interfaceUpdate.shape.security_groups,
  enforcement_mode: interfaceUpdate.shape.enforcement_mode,
  ports: upToFirstFault(
    z
      .array(
        z.strictObject({
          name: z.string().max(4096),
          host: text.nullish().describe("The name of a TAP's host. Left out for a port in OVN"),
          dhcp_ra_guard: z
            .boolean()
            .optional()
            .describe('False for a DHCP server or an IPv6 router'),
          enforcement_mode:
            interfaceUpdate.shape.enforcement_mode.describe("In place of the call's"),
          ...addresses,
        }),
      )
      .min(1, 'needs at least one port'),
  ),
  confirm: text
    .optional()
    .describe("A dry run's impact.token. Needed where the adoption opens something, or may"),
});

export const acceptInput = z.strictObject(addresses);

export const releaseInput = z.strictObject({
  interface_ids: upToFirstFault(z.array(uuid).min(1, 'needs at least one interface')),
});

const foreignAcl = z.object({
  id: z.string(),
  direction: z.string(),
  priority: z.int(),
  match: z.string(),
  action: z.string(),
  port_group: z.string().nullable().describe('The Port_Group that holds it; null for the switch'),
  overrides_ours: z.boolean().describe('It could overrule our rules or our default deny'),
  overridden_by_ours: z.boolean().describe('Our rules or our default deny could overrule it'),
});

const pin = z.object({
  mac_address: z.string(),
  ip_addresses: z.array(z.string()),
  address_pairs: z.array(z.object({ ip_address: z.string(), mac_address: z.string() })),
});

export const portOutput = z.object({
  name: z.string(),
  host: z.string().nullable().describe('Null for a port in OVN'),
  switch: z.string().describe('The name of its logical switch or its bridge'),
  addresses: z.array(z.string()).describe('As its owner wrote them'),
  port_security: z.array(z.string()).describe('As its owner wrote it. A release restores this'),
  pin: pin.nullable().describe('What it would be pinned to, unless addresses must be given'),
  needs_addresses: z.string().nullable().describe('Why they must be given'),
  obstacle: z.string().nullable().describe('Why it cannot be adopted'),
  foreign_acls: z.array(foreignAcl),
  warnings: z.array(z.string()),
  version: z.string(),
});

const condition = z.enum(['intact', 'recreated', 'changed', 'missing', 'unknown']);

export const adoptionOutput = z.object({
  interface_id: z.string(),
  interface_name: z.string(),
  project_id: z.string(),
  name: z.string().describe('Of the port, as last accepted'),
  host: z.string().nullable(),
  switch: z.string(),
  addresses: z.array(z.string()).describe('As last accepted'),
  condition,
  port: portOutput.nullable().describe('As it is now, if it can be seen'),
});

export type ForeignAcl = z.infer<typeof foreignAcl>;
export type PortCondition = z.infer<typeof condition>;
export type ShownPort = z.infer<typeof portOutput>;
export type Adoption = z.infer<typeof adoptionOutput>;
export type GivenAddresses = z.infer<typeof acceptInput>;

export interface StoredAdoption {
  interface_id: string;
  host_name: string;
  port_id: string;
  port_name: string;
  switch_id: string;
  switch_name: string;
  claims: string[];
  former_port_security: string[];
}
