import { hostPrefix, type Prefix, storedPrefix } from './prefix';

export const DHCP = { server: 67, client: 68 } as const;
export const DHCPV6 = { server: 547, client: 546 } as const;

export const DHCPV6_SERVERS: Prefix = storedPrefix('ff02::1:2');
export const LINK_LOCAL: Prefix = storedPrefix('fe80::/10');

/** Where a guest's DHCPv4 server can be. It may renew its lease there, whatever the rules say. */
export interface DhcpServers {
  /** The addresses under which OVN answers. */
  readonly own: readonly Prefix[];
  /** Where someone else's server may be, whose replies need no rule either. */
  readonly foreign: readonly Prefix[];
}

/** For an adopted port, and on an agent's bridge. */
export const SERVERS_ANYWHERE: DhcpServers = { own: [], foreign: [storedPrefix('0.0.0.0/0')] };

interface StoredSubnet {
  cidr: string;
  gateway_ip: string | null;
  enable_dhcp: boolean;
}

/** For one of our own networks on OVN. */
export function dhcpServersOf(subnets: readonly StoredSubnet[]): DhcpServers {
  const ipv4 = subnets.filter(({ cidr }) => storedPrefix(cidr).family === 4);
  return {
    own: ipv4.flatMap(({ cidr, gateway_ip, enable_dhcp }) =>
      enable_dhcp ? hostPrefix(storedPrefix(gateway_ip ?? cidr)) : [],
    ),
    foreign: ipv4.flatMap(({ cidr, enable_dhcp }) => (enable_dhcp ? [] : storedPrefix(cidr))),
  };
}
