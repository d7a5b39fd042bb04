import type { Guest, Lab } from '@/lib/lab';

import type { Json } from './client';

/** Starts a guest with an interface's MAC and addresses. */
export function plugIn(lab: Lab, port: Json, bridge?: string, chassis?: string) {
  return lab.addGuest({
    bridge,
    chassis,
    name: port.name || port.id,
    interfaceId: port.id,
    mac: port.mac_address,
    addresses: port.fixed_ips.map(
      ({ ip_address: ip }: Json) => `${ip}/${ip.includes(':') ? 64 : 24}`,
    ),
  });
}

/**
 * Sends real packets to each port, and gives those that answer. Any answer counts, a refusal too,
 * so a port where nothing listens cannot pass for a filtered one.
 */
export async function portsReached(
  from: Guest,
  address: string,
  ports: number[],
  { protocol = 'tcp', source }: { protocol?: 'tcp' | 'udp'; source?: string } = {},
) {
  const verdicts = await from.probe(ports.map((port) => ({ protocol, address, port, source })));
  return ports.filter((_, index) => verdicts[index] !== 'dropped');
}

export async function pings(from: Guest, address: string) {
  const [verdict] = await from.probe([{ protocol: 'icmp', address }]);
  return verdict === 'open';
}
