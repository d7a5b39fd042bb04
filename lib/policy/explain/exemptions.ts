import { DHCP, DHCPV6, DHCPV6_SERVERS, LINK_LOCAL } from '../dhcp';
import { containsAddress, storedPrefix } from '../prefix';
import { ICMPV6, UDP } from '../protocol';
import type { Endpoint } from './endpoint';
import { type Packet, portOf } from './packet';

export type Exemption = 'neighbour_discovery' | 'multicast_listener' | 'dhcp_request';
type Exception = Exemption | 'forbidden_discovery' | 'router_guard';

const BROADCAST = storedPrefix('255.255.255.255');
const MULTICAST = storedPrefix('ff00::/8');
const MLDV2_ROUTERS = storedPrefix('ff02::16');

const [ROUTER_SOLICITATION, ROUTER_ADVERTISEMENT, REDIRECT] = [133, 134, 137];
const NEIGHBOUR_TYPES = [135, 136];
/** Solicitations and advertisements, of routers and of neighbours (RFC 4861). Not redirects. */
const DISCOVERY_TYPES = [ROUTER_SOLICITATION, ROUTER_ADVERTISEMENT, ...NEIGHBOUR_TYPES];
const MLD_QUERY = 130;
const MLDV1_TYPES = [MLD_QUERY, 131, 132];
const MLDV2_REPORT = 143;

/** What the switch passes or drops above every rule. It takes the packet to be well formed: see `SwitchProbe`. */
export function exceptionOf(endpoint: Endpoint, packet: Packet): Exception | undefined {
  const { service } = packet;
  if (isDhcpRequest(endpoint, packet)) return 'dhcp_request';
  if (service.protocol !== ICMPV6 || !('type' in service)) return undefined;
  return (endpoint.isOnAgent ? onAgent : onOvn)(endpoint, packet, service);
}

/** To where nothing but a DHCP server listens, so that it is taken to come from a client's port. */
export function isDhcpRequest({ dhcpServers }: Endpoint, packet: Packet): boolean {
  const { direction, remote, service } = packet;
  if (direction !== 'egress' || service.protocol !== UDP) return false;
  if (portOf(service) === DHCPV6.server) return containsAddress(DHCPV6_SERVERS, remote);
  const servers = [BROADCAST, ...(dhcpServers?.own ?? [])];
  return portOf(service) === DHCP.server && servers.some((at) => containsAddress(at, remote));
}

interface Message {
  type: number;
  code: number;
}

function onOvn(
  { isExempt, hasChassisAgent }: Endpoint,
  { direction, remote }: Packet,
  { type, code }: Message,
): Exception | undefined {
  const isEgress = direction === 'egress';
  const isDiscovery = DISCOVERY_TYPES.includes(type) && code === 0;
  if (isEgress && !isExempt && [ROUTER_ADVERTISEMENT, REDIRECT].includes(type)) {
    if (!isDiscovery) return 'forbidden_discovery';
    if (hasChassisAgent) return 'router_guard';
  }
  if (isDiscovery) return 'neighbour_discovery';
  const isListener = isEgress
    ? type === MLDV2_REPORT && containsAddress(MLDV2_ROUTERS, remote)
    : MLDV1_TYPES.includes(type) && containsAddress(LINK_LOCAL, remote);
  return isListener ? 'multicast_listener' : undefined;
}

function onAgent(
  { isExempt }: Endpoint,
  { direction, remote }: Packet,
  { type, code }: Message,
): Exception | undefined {
  const routersOwn = direction === 'ingress' ? ROUTER_SOLICITATION : ROUTER_ADVERTISEMENT;
  if (isExempt && type === routersOwn && code === 0) return 'neighbour_discovery';
  if (direction === 'ingress') {
    if (type === MLD_QUERY) return 'multicast_listener';
    return [ROUTER_ADVERTISEMENT, ...NEIGHBOUR_TYPES].includes(type)
      ? 'neighbour_discovery'
      : undefined;
  }
  if (!isExempt && [ROUTER_ADVERTISEMENT, REDIRECT].includes(type)) return 'forbidden_discovery';
  if (NEIGHBOUR_TYPES.includes(type))
    return code === 0 ? 'neighbour_discovery' : 'forbidden_discovery';
  if (!containsAddress(MULTICAST, remote) || type === MLD_QUERY) return undefined;
  if (type === ROUTER_SOLICITATION) return 'neighbour_discovery';
  return [...MLDV1_TYPES, MLDV2_REPORT].includes(type) ? 'multicast_listener' : undefined;
}
