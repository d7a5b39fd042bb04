import { splitTags } from '@/components/tags/split-tags';
import type { Subnet } from '@/lib/model/schemas/subnets';
import { splitList } from '@/lib/policy/parse-addresses';
import { quoted } from '@/lib/policy/parsed';
import { formatPrefix, networkOf, parsePrefix, type Prefix } from '@/lib/policy/prefix';

/** A subnet as its form holds it. Only the shape of the text is checked here; the service checks its sense. */
export interface SubnetValues {
  name: string;
  description: string;
  cidr: string;
  has_gateway: boolean;
  gateway_ip: string;
  enable_dhcp: boolean;
  allocation_pools: string;
  dns_nameservers: string;
  host_routes: string;
  tags: string;
}

const POOL_SEPARATOR = /\s*[-\u2010-\u2015]\s*/;
const ROUTE_SEPARATOR = /\s+via\s+/i;

export function valuesOf(subnet: Subnet | undefined): SubnetValues {
  return {
    name: subnet?.name ?? '',
    description: subnet?.description ?? '',
    cidr: subnet?.cidr ?? '',
    has_gateway: subnet?.gateway_ip !== null,
    gateway_ip: subnet?.gateway_ip ?? '',
    enable_dhcp: subnet?.enable_dhcp ?? true,
    allocation_pools:
      subnet?.allocation_pools.map(({ start, end }) => `${start}-${end}`).join(', ') ?? '',
    dns_nameservers: subnet?.dns_nameservers.join(', ') ?? '',
    host_routes:
      subnet?.host_routes
        .map(({ destination, nexthop }) => `${destination} via ${nexthop}`)
        .join(', ') ?? '',
    tags: subnet?.tags.join(', ') ?? '',
  };
}

export function cidrOf(text: string): Prefix | undefined {
  const prefix = text.includes('/') ? parsePrefix(text.trim()) : undefined;
  return prefix && networkOf(prefix);
}

export function cidrProblem(text: string): string | undefined {
  return cidrOf(text) ? undefined : 'Enter a prefix such as 10.0.0.0/24 or 2001:db8::/64.';
}

export function toAddressSpace(text: string): { cidr?: string; ip_version?: number } {
  const cidr = cidrOf(text);
  return { cidr: cidr && formatPrefix(cidr), ip_version: cidr?.family };
}

export function problemsOf(
  values: SubnetValues,
  isNew: boolean,
): Partial<Record<keyof SubnetValues, string>> {
  const needsGateway = !isNew && values.has_gateway && values.gateway_ip.trim() === '';
  return {
    cidr: cidrProblem(values.cidr),
    gateway_ip: needsGateway ? 'Enter an address, or turn the gateway off.' : undefined,
    allocation_pools: pairProblem(values.allocation_pools, POOL_SEPARATOR, '10.0.0.10-10.0.0.99'),
    host_routes: pairProblem(values.host_routes, ROUTE_SEPARATOR, '192.0.2.0/24 via 10.0.0.1'),
  };
}

/** What both a create and an update take. On a new subnet, a blank asks for the default. */
export function toSettings(values: SubnetValues, isNew: boolean): object {
  const pools = pairsOf(values.allocation_pools, POOL_SEPARATOR).map(([start, end]) => ({
    start,
    end,
  }));
  return {
    name: values.name,
    description: values.description,
    gateway_ip: values.has_gateway ? values.gateway_ip.trim() || undefined : null,
    enable_dhcp: values.enable_dhcp,
    allocation_pools: isNew && pools.length === 0 ? undefined : pools,
    dns_nameservers: splitList(values.dns_nameservers),
    host_routes: pairsOf(values.host_routes, ROUTE_SEPARATOR).map(([destination, nexthop]) => ({
      destination,
      nexthop,
    })),
    ...(isNew && { ...toAddressSpace(values.cidr), tags: splitTags(values.tags) }),
  };
}

function itemsOf(text: string): string[] {
  return text
    .split(/[,;\n]/)
    .map((item) => item.trim())
    .filter((item) => item !== '');
}

function pairsOf(text: string, separator: RegExp): string[][] {
  return itemsOf(text).map((item) => item.split(separator));
}

function pairProblem(text: string, separator: RegExp, example: string): string | undefined {
  const odd = itemsOf(text).find((item) => item.split(separator).length !== 2);
  return odd && `${quoted(odd)} should be written like ${example}.`;
}
