import type { z } from 'zod';

import { fieldError } from '@/lib/model/errors';
import { isDistinct } from '@/lib/model/schemas/standard';
import type { Subnet, subnetUpdate } from '@/lib/model/schemas/subnets';
import {
  defaultGateway,
  defaultPools,
  isUsable,
  type Pool,
  poolHolds,
  poolsOverlap,
} from '@/lib/policy/address-pool';
import { quoted } from '@/lib/policy/parsed';
import {
  type Address,
  containsAddress,
  formatAddress,
  formatPrefix,
  networkOf,
  parsePrefix,
  type Prefix,
  prefixesOverlap,
  storedPrefix,
} from '@/lib/policy/prefix';

type Given = z.infer<typeof subnetUpdate>;
type Addressing = Pick<
  Subnet,
  'gateway_ip' | 'enable_dhcp' | 'allocation_pools' | 'dns_nameservers' | 'host_routes'
>;

const UNUSABLE_SPACE = ['0.0.0.0/8', '127.0.0.0/8', '224.0.0.0/3', '::/127', 'ff00::/8'].map(
  storedPrefix,
);

export function readCidr(text: string, ipVersion: number): Prefix {
  const prefix = text.includes('/') ? parsePrefix(text) : undefined;
  if (!prefix) invalid('cidr', `${quoted(text)} is not a subnet such as 192.0.2.0/24`);
  if (prefix.family !== ipVersion) invalid('cidr', `${text} is not an IPv${ipVersion} subnet`);
  if (UNUSABLE_SPACE.some((space) => prefixesOverlap(space, prefix))) {
    invalid('cidr', `${text} holds unspecified, loopback, multicast or reserved addresses`);
  }
  return networkOf(prefix);
}

export function poolsOf(subnet: Pick<Subnet, 'allocation_pools'>): Pool[] {
  return subnet.allocation_pools.map(({ start, end }) => ({
    start: storedPrefix(start).value,
    end: storedPrefix(end).value,
  }));
}

/** Checks a subnet's settings as a whole. What is not given stays as `stored`, or takes its default. */
export function readAddressing(cidr: Prefix, given: Given, stored?: Subnet): Addressing {
  const gateway = readGateway(cidr, given, stored);
  const pools =
    readPools(cidr, given.allocation_pools) ??
    (stored ? poolsOf(stored) : defaultPools(cidr, gateway));
  if (gateway && pools.some((pool) => poolHolds(pool, gateway.value))) {
    const message = `Gateway ip ${formatAddress(gateway)} conflicts with an allocation pool.`;
    throw fieldError('GatewayConflictWithAllocationPools', 'gateway_ip', message);
  }
  const format = (value: bigint): string => formatAddress({ family: cidr.family, value });
  return {
    gateway_ip: gateway && formatAddress(gateway),
    enable_dhcp: given.enable_dhcp ?? stored?.enable_dhcp ?? true,
    allocation_pools: pools.map(({ start, end }) => ({ start: format(start), end: format(end) })),
    dns_nameservers: readNameservers(given.dns_nameservers) ?? stored?.dns_nameservers ?? [],
    host_routes: readRoutes(cidr, given.host_routes) ?? stored?.host_routes ?? [],
  };
}

function readGateway(cidr: Prefix, { gateway_ip }: Given, stored?: Subnet): Address | null {
  if (gateway_ip === undefined) {
    if (!stored) return defaultGateway(cidr);
    return stored.gateway_ip === null ? null : storedPrefix(stored.gateway_ip);
  }
  if (gateway_ip === null) return null;
  if (gateway_ip.family !== cidr.family) invalid('gateway_ip', `must be IPv${cidr.family}`);
  if (cidr.family === 4 && containsAddress(cidr, gateway_ip) && !isUsable(cidr, gateway_ip)) {
    invalid('gateway_ip', "must not be the subnet's network or broadcast address");
  }
  return gateway_ip;
}

function readPools(cidr: Prefix, given: Given['allocation_pools']): Pool[] | undefined {
  const field = 'allocation_pools';
  const pools = given?.map(({ start, end }) => {
    const pool = `The allocation pool ${formatAddress(start)}-${formatAddress(end)}`;
    if (start.family !== cidr.family || end.family !== cidr.family || start.value > end.value) {
      const message = `${pool} is not an ascending range of IPv${cidr.family} addresses.`;
      throw fieldError('InvalidAllocationPool', field, message);
    }
    if (!isUsable(cidr, start) || !isUsable(cidr, end)) {
      const message = `${pool} spans beyond the usable addresses of ${formatPrefix(cidr)}.`;
      throw fieldError('OutOfBoundsAllocationPool', field, message);
    }
    return { start: start.value, end: end.value };
  });
  if (pools && poolsOverlap(pools)) {
    throw fieldError('OverlappingAllocationPools', field, 'Two allocation pools overlap.');
  }
  return pools;
}

function readNameservers(given: Given['dns_nameservers']): string[] | undefined {
  const servers = given?.map(formatAddress);
  if (servers && !isDistinct(servers)) invalid('dns_nameservers', 'must not repeat a server');
  return servers;
}

function readRoutes(cidr: Prefix, given: Given['host_routes']): Subnet['host_routes'] | undefined {
  return given?.map(({ destination, nexthop }) => {
    if (destination.family !== cidr.family || nexthop.family !== cidr.family) {
      invalid('host_routes', `must be IPv${cidr.family}, like the subnet`);
    }
    return { destination: formatPrefix(networkOf(destination)), nexthop: formatAddress(nexthop) };
  });
}

function invalid(field: string, cause: string): never {
  throw fieldError('InvalidInput', field, `Invalid input for ${field}: ${cause}.`);
}
