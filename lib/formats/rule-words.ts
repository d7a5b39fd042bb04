import { ICMP, ICMPV6, isIpv6Only, portProtocol, protocolNumber } from '@/lib/policy/protocol';
import type { Ethertype } from '@/lib/policy/rule';

/** The families of a rule that states none. ICMP is IPv4's alone: ICMPv6 numbers its types anew. */
export function familiesOf(protocol: string | null): Ethertype[] {
  const number = protocolNumber(protocol?.toLowerCase() ?? '');
  if (number === ICMP) return ['IPv4'];
  return number !== undefined && isIpv6Only(number) ? ['IPv6'] : ['IPv4', 'IPv6'];
}

export function familyOfAddress(text: string): Ethertype {
  return text.includes(':') ? 'IPv6' : 'IPv4';
}

export function isIcmp(protocol: string | null): boolean {
  const number = protocolNumber(protocol?.toLowerCase() ?? '');
  return number === ICMP || number === ICMPV6;
}

export function hasPorts(protocol: string | null): boolean {
  return !!portProtocol(protocolNumber(protocol?.toLowerCase() ?? '') ?? null);
}
