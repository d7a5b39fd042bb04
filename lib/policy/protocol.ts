import type { Family } from './prefix';

export const ICMP = 1;
export const TCP = 6;
export const UDP = 17;
export const ICMPV6 = 58;
export const SCTP = 132;

/** The protocols whose ports OVN and Open vSwitch can match. */
export type PortProtocol = 'tcp' | 'udp' | 'sctp';

/** Neutron's names. Where two share a number, the first is the one shown. */
export const PROTOCOL_NUMBERS: ReadonlyMap<string, number> = new Map([
  ['tcp', TCP],
  ['udp', UDP],
  ['sctp', SCTP],
  ['icmp', ICMP],
  ['ipv6-icmp', ICMPV6],
  ['icmpv6', ICMPV6],
  ['ah', 51],
  ['dccp', 33],
  ['egp', 8],
  ['esp', 50],
  ['gre', 47],
  ['hopopt', 0],
  ['igmp', 2],
  ['ip', 0],
  ['ipip', 4],
  ['ipv6-encap', 41],
  ['ipv6-frag', 44],
  ['ipv6-nonxt', 59],
  ['ipv6-opts', 60],
  ['ipv6-route', 43],
  ['ospf', 89],
  ['pgm', 113],
  ['rsvp', 46],
  ['udplite', 136],
  ['vrrp', 112],
]);

const IPV6_ONLY: ReadonlySet<number> = new Set([41, 43, 44, ICMPV6, 59, 60]);

/** Reads a lower-case name or a number from 0 to 255. */
export function protocolNumber(text: string): number | undefined {
  if (/^\d{1,3}$/.test(text)) return Number(text) <= 255 ? Number(text) : undefined;
  return PROTOCOL_NUMBERS.get(text);
}

export function protocolName(protocol: number): string {
  for (const [name, number] of PROTOCOL_NUMBERS) {
    if (number === protocol) return name;
  }
  return String(protocol);
}

export function portProtocol(protocol: number | null): PortProtocol | undefined {
  if (protocol === TCP) return 'tcp';
  if (protocol === UDP) return 'udp';
  return protocol === SCTP ? 'sctp' : undefined;
}

export function icmpOf(family: Family): number {
  return family === 4 ? ICMP : ICMPV6;
}

export function isIpv6Only(protocol: number): boolean {
  return IPV6_ONLY.has(protocol);
}
