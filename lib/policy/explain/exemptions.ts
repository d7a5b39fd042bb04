import { containsAddress, storedPrefix } from '../prefix';
import { ICMPV6, UDP } from '../protocol';
import { type Packet, portOf } from './packet';

export type Exemption = 'neighbour_discovery' | 'multicast_listener' | 'dhcp_request';

export const DHCP = { server: 67, client: 68 } as const;

const BROADCAST = storedPrefix('255.255.255.255');
const LINK_LOCAL = storedPrefix('fe80::/10');
const MLDV2_ROUTERS = storedPrefix('ff02::16');

/** Solicitations and advertisements, of routers and of neighbours (RFC 4861). Not redirects. */
const DISCOVERY_TYPES = [133, 134, 135, 136];
const MLDV1_TYPES = [130, 131, 132];
const MLDV2_REPORT = 143;

/** What OVN passes above every rule. It takes the packet to be well formed: see `SwitchProbe`. */
export function exemptionOf({ direction, remote, service }: Packet): Exemption | undefined {
  const isEgress = direction === 'egress';
  if (isEgress && service.protocol === UDP && portOf(service) === DHCP.server) {
    return containsAddress(BROADCAST, remote) ? 'dhcp_request' : undefined;
  }
  if (service.protocol !== ICMPV6 || !('type' in service)) return undefined;
  if (DISCOVERY_TYPES.includes(service.type) && service.code === 0) return 'neighbour_discovery';
  const isListener = isEgress
    ? service.type === MLDV2_REPORT && containsAddress(MLDV2_ROUTERS, remote)
    : MLDV1_TYPES.includes(service.type) && containsAddress(LINK_LOCAL, remote);
  return isListener ? 'multicast_listener' : undefined;
}

const MULTICAST = storedPrefix('ff00::/8');
const MLD_QUERY = 130;
const [ROUTER_SOLICITATION, ROUTER_ADVERTISEMENT, REDIRECT] = [133, 134, 137];
const NEIGHBOUR_TYPES = [135, 136];

/** What an agent's flows pass or drop above every rule. A guest there may never act as a router. */
export function agentExceptionOf(packet: Packet): Exemption | 'forbidden_discovery' | undefined {
  const { direction, remote, service } = packet;
  if (service.protocol !== ICMPV6 || !('type' in service)) return exemptionOf(packet);
  const { type, code } = service;
  if (direction === 'ingress') {
    if (type === MLD_QUERY) return 'multicast_listener';
    return [ROUTER_ADVERTISEMENT, ...NEIGHBOUR_TYPES].includes(type)
      ? 'neighbour_discovery'
      : undefined;
  }
  if (type === ROUTER_ADVERTISEMENT || type === REDIRECT) return 'forbidden_discovery';
  if (NEIGHBOUR_TYPES.includes(type))
    return code === 0 ? 'neighbour_discovery' : 'forbidden_discovery';
  if (!containsAddress(MULTICAST, remote) || type === MLD_QUERY) return undefined;
  if (type === ROUTER_SOLICITATION) return 'neighbour_discovery';
  return [...MLDV1_TYPES, MLDV2_REPORT].includes(type) ? 'multicast_listener' : undefined;
}
