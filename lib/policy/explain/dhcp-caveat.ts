import { DHCP, DHCPV6, LINK_LOCAL } from '../dhcp';
import { containsAddress } from '../prefix';
import type { Endpoint } from './endpoint';
import type { ToldVerdict } from './judge';
import { type Packet, portOf } from './packet';

/** A question has no source port. From one of DHCP's, a UDP packet may fare otherwise than the rules say. */
export function dhcpCaveatOf(
  endpoint: Endpoint,
  packet: Packet,
  verdict: ToldVerdict,
): string | false {
  const { direction, remote, service } = packet;
  const { client, server } = remote.family === 4 ? DHCP : DHCPV6;
  const port = portOf(service);
  if (verdict === 'allow') {
    const isStopped = direction === 'egress' && port === client && !endpoint.isExempt;
    return isStopped && `From port ${server} it is a DHCP reply, which is dropped all the same.`;
  }
  const isServer = mayBeServer(endpoint, packet);
  if (direction === 'egress') {
    const passes = port === server && isServer;
    return passes && `From port ${client} it is a DHCP request, which may leave all the same.`;
  }
  if (port !== client) return false;
  if (isServer) return `The network's DHCP replies, from port ${server}, pass all the same.`;
  return remote.family === 4 && "OVN's own DHCP replies pass all the same.";
}

function mayBeServer({ isOnAgent, dhcpServers }: Endpoint, { direction, remote }: Packet): boolean {
  if (isOnAgent) return true;
  if (remote.family === 6) return direction === 'ingress' && containsAddress(LINK_LOCAL, remote);
  return dhcpServers?.foreign.some((prefix) => containsAddress(prefix, remote)) ?? false;
}
