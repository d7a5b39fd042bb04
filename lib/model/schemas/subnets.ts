import { z } from 'zod';

import { flag, text, upToFirstFault } from '../validate';
import { ipAddress, ipPrefix } from './addresses';
import { labels, standardInput, standardOutput } from './standard';

const settings = {
  gateway_ip: ipAddress.nullish().describe('Null for none'),
  enable_dhcp: flag.optional().describe('OVN answers DHCP on IPv4 subnets only'),
  allocation_pools: upToFirstFault(
    z.array(z.strictObject({ start: ipAddress, end: ipAddress })).max(100),
  ).optional(),
  dns_nameservers: upToFirstFault(z.array(ipAddress).max(5)).optional(),
  host_routes: upToFirstFault(
    z.array(z.strictObject({ destination: ipPrefix, nexthop: ipAddress })).max(20),
  ).optional(),
};

const noIpv6Mode = z.null('needs a router, and Portcullis has none').optional();

export const subnetCreate = z.strictObject({
  ...standardInput,
  ...settings,
  network_id: text,
  cidr: text,
  ip_version: z.literal([4, 6, '4', '6']).transform(Number),
  ipv6_address_mode: noIpv6Mode,
  ipv6_ra_mode: noIpv6Mode,
});

export const subnetUpdate = z.strictObject({ ...labels, ...settings });

export const subnetOutput = standardOutput.extend({
  name: z.string(),
  network_id: z.string(),
  ip_version: z.int(),
  cidr: z.string(),
  gateway_ip: z.string().nullable(),
  enable_dhcp: z.boolean(),
  allocation_pools: z.array(z.object({ start: z.string(), end: z.string() })),
  dns_nameservers: z.array(z.string()),
  host_routes: z.array(z.object({ destination: z.string(), nexthop: z.string() })),
  ipv6_address_mode: z.null(),
  ipv6_ra_mode: z.null(),
  subnetpool_id: z.null(),
  service_types: z.array(z.string()),
});

export type Subnet = z.infer<typeof subnetOutput>;
