import { DHCP, DHCPV6 } from '../dhcp';
import { type Address, type Family, storedPrefix } from '../prefix';
import type { Direction } from '../rule';
import type { Service } from '../sets/service-set';
import { type Endpoint, localEnd } from './endpoint';
import { isDhcpRequest } from './exemptions';
import type { Packet } from './packet';

/** The packet with every header filled in, for a switch to trace. Discovery needs a TTL of 255. */
export interface SwitchProbe {
  readonly direction: Direction;
  /** The interface's own. */
  readonly mac: string;
  readonly source: Address;
  readonly destination: Address;
  readonly service: Service;
  readonly sourcePort: number;
}

const CLIENT_PORT = 49152;

/** From the ranges kept for documentation, for an interface that has no address in the family. */
const STAND_INS: Record<Family, Address> = {
  4: storedPrefix('192.0.2.1'),
  6: storedPrefix('2001:db8::1'),
};

export function probeOf(endpoint: Endpoint, packet: Packet): SwitchProbe {
  const { direction, remote, service } = packet;
  const { mac, address } = localEnd(endpoint, remote.family) ?? {
    mac: endpoint.mac,
    address: STAND_INS[remote.family],
  };
  const [source, destination] = direction === 'ingress' ? [remote, address] : [address, remote];
  const { client } = remote.family === 4 ? DHCP : DHCPV6;
  const sourcePort = isDhcpRequest(endpoint, packet) ? client : CLIENT_PORT;
  return { direction, mac, source, destination, service, sourcePort };
}
