import { protocolLabel } from '../describe-rule';
import { formatIcmp } from '../icmp-types';
import type { Address, Family } from '../prefix';
import { icmpOf } from '../protocol';
import type { Direction } from '../rule';
import type { Service } from '../sets/service-set';

/** The first packet of a flow, as one interface sees it. A port is the destination's. */
export interface Packet {
  readonly direction: Direction;
  readonly remote: Address;
  readonly service: Service;
}

export const ECHO = { 4: { request: 8, reply: 0 }, 6: { request: 128, reply: 129 } } as const;

export function portOf(service: Service): number | undefined {
  return 'port' in service ? service.port : undefined;
}

export function echo(family: Family, kind: 'request' | 'reply'): Service {
  return { protocol: icmpOf(family), type: ECHO[family][kind], code: 0 };
}

export function isPing({ remote, service }: Packet): boolean {
  return 'type' in service && service.type === ECHO[remote.family].request;
}

/** A neighbour advertisement. */
export function isAdvertisement(
  family: Family,
  service: Service,
): service is Extract<Service, { type: number }> {
  return family === 6 && 'type' in service && service.type === 136;
}

/** `TCP 443`, `ICMP echo-request` or `VRRP`. */
export function describePacketService(family: Family, service: Service): string {
  const detail =
    'type' in service ? formatIcmp(family, service.type, service.code || null) : service.port;
  return `${protocolLabel(service.protocol)} ${detail ?? ''}`.trim();
}
