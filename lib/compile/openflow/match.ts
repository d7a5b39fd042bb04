import { storedMac } from '@/lib/policy/mac';
import { type Family, formatHostOrPrefix, networkOf, type Prefix } from '@/lib/policy/prefix';
import { icmpOf, portProtocol, TCP } from '@/lib/policy/protocol';

export interface Masked {
  value: number;
  mask: number;
}

/** One flag of `ct_state` that must be set (+) or clear (-). */
export type ConnectionFlag = `${'+' | '-'}${'trk' | 'new' | 'est' | 'rpl' | 'inv'}`;

export const ZERO_MAC = '00:00:00:00:00:00';

/** The addresses and ports of a packet, or of the packet that began its connection. */
export interface Tuple {
  protocol?: number;
  source?: Prefix;
  destination?: Prefix;
  sourcePort?: number | Masked;
  destinationPort?: number | Masked;
  icmpType?: number;
  icmpCode?: number;
}

/**
 * `ovs-ofctl` drops a field whose prerequisite is missing, which widens the flow. So fields are
 * nested under their prerequisites here, and printing throws for the rest.
 */
export interface Match {
  reg6?: number | Masked;
  reg7?: number | Masked;
  conjunction?: number;
  inPort?: number;
  untagged?: true;
  /** The id in the outer tag. */
  vlan?: number;
  sourceMac?: string;
  destinationMac?: string;
  multicast?: true;
  /** To 01:80:c2:00:00:0x, which IEEE 802.1D keeps to one link. */
  linkLocal?: true;
  connection?: readonly ConnectionFlag[];
  connectionMark?: number;
  connectionLabel?: Masked;
  arp?: { senderMac?: string; sender?: Prefix };
  ip?: Tuple & {
    family: Family;
    fragment?: 'no' | 'yes' | 'later' | 'not_later';
    hasAck?: true;
    /** Neighbour discovery: the target, and the link-layer address option or `ZERO_MAC`. */
    discovery?: { target?: Prefix; mac: string };
    original?: Tuple;
  };
}

type Field = [name: string, value: string | undefined];

export const NEIGHBOUR_SOLICITATION = 135;
export const NEIGHBOUR_ADVERTISEMENT = 136;

export function printMatch(match: Match): string {
  const { arp, ip } = match;
  if (arp && ip) throw new RangeError('a packet cannot be both ARP and IP');
  if (ip?.original && !(match.connection?.includes('+trk') && match.connection.includes('-inv'))) {
    throw new RangeError("a connection's tuple needs ct_state=+trk-inv");
  }
  const fields: Field[] = [
    ['reg6', integer(match.reg6)],
    ['reg7', integer(match.reg7)],
    ['conj_id', integer(match.conjunction)],
    ['in_port', integer(match.inPort)],
    // With the mask that the switch gives back, or the flow would always compare as altered.
    ['vlan_tci', match.untagged && '0/0x1fff'],
    ['dl_vlan', integer(match.vlan)],
    ['dl_src', mac(match.sourceMac)],
    ['dl_dst', match.multicast ? '01:00:00:00:00:00/01:00:00:00:00:00' : mac(match.destinationMac)],
    ['dl_dst', match.linkLocal && '01:80:c2:00:00:00/ff:ff:ff:ff:ff:f0'],
    ['ct_state', match.connection?.join('')],
    ['ct_mark', integer(match.connectionMark)],
    ['ct_label', integer(match.connectionLabel)],
  ];
  if (arp) {
    fields.push(['dl_type', '0x0806'], ['arp_sha', mac(arp.senderMac)]);
    fields.push(['arp_spa', prefix(arp.sender, 4)]);
  }
  if (ip) fields.push(...ipFields(ip));
  let text = '';
  for (const [name, value] of fields) {
    if (value !== undefined) text += `${text && ','}${name}=${value}`;
  }
  return text;
}

function ipFields(ip: NonNullable<Match['ip']>): Field[] {
  const { family, original, discovery } = ip;
  const address = family === 4 ? 'nw' : 'ipv6';
  const icmp = family === 4 ? 'icmp' : 'icmpv6';
  checkTuple(ip, family);
  if (ip.hasAck && ip.protocol !== TCP) throw new RangeError('only TCP has flags');
  const fields: Field[] = [
    ['dl_type', family === 4 ? '0x0800' : '0x86dd'],
    ['nw_proto', integer(ip.protocol)],
    ['nw_frag', ip.fragment],
    [`${address}_src`, prefix(ip.source, family)],
    [`${address}_dst`, prefix(ip.destination, family)],
    ['tp_src', integer(ip.sourcePort)],
    ['tp_dst', integer(ip.destinationPort)],
    ['tcp_flags', ip.hasAck && '+ack'],
    [`${icmp}_type`, integer(ip.icmpType)],
    [`${icmp}_code`, integer(ip.icmpCode)],
  ];
  if (discovery) {
    const isSolicitation = ip.icmpType === NEIGHBOUR_SOLICITATION;
    const isDiscovery = family === 6 && (isSolicitation || ip.icmpType === NEIGHBOUR_ADVERTISEMENT);
    if (!isDiscovery || ip.icmpCode !== 0) throw new RangeError('this is not neighbour discovery');
    fields.push(['nd_target', prefix(discovery.target, 6)]);
    fields.push([isSolicitation ? 'nd_sll' : 'nd_tll', mac(discovery.mac)]);
  }
  if (original) {
    checkTuple(original, family);
    // It would be left out of the match, which would then hold every protocol.
    if (original.protocol === 0) throw new RangeError("a connection's protocol cannot be 0");
    fields.push(
      ['ct_nw_proto', integer(original.protocol)],
      [`ct_${address}_src`, prefix(original.source, family)],
      [`ct_${address}_dst`, prefix(original.destination, family)],
      // Conntrack keeps ICMP's type and code where it keeps ports.
      ['ct_tp_src', integer(original.sourcePort ?? original.icmpType)],
      ['ct_tp_dst', integer(original.destinationPort ?? original.icmpCode)],
    );
  }
  return fields;
}

function checkTuple(tuple: Tuple, family: Family): void {
  const { protocol = null } = tuple;
  if ((tuple.sourcePort ?? tuple.destinationPort) !== undefined && !portProtocol(protocol)) {
    throw new RangeError(`protocol ${protocol} has no ports`);
  }
  if ((tuple.icmpType ?? tuple.icmpCode) !== undefined && protocol !== icmpOf(family)) {
    throw new RangeError(`protocol ${protocol} has no ICMP type`);
  }
}

export function printInteger(value: number): string {
  if (Number.isInteger(value) && value >= 0) return String(value);
  throw new RangeError(`${JSON.stringify(value)} is not a whole number`);
}

function integer(given: number | Masked | undefined): string | undefined {
  if (given === undefined) return undefined;
  if (typeof given !== 'object') return printInteger(given);
  return `${printInteger(given.value)}/${printInteger(given.mask)}`;
}

function mac(given: string | undefined): string | undefined {
  return given === undefined || given === ZERO_MAC ? given : storedMac(given);
}

/** One object's flows repeat a few prefixes many times, and printing IPv6 is slow. */
const printedPrefixes = new WeakMap<Prefix, string>();

/** Leaves out a prefix of length 0, so that matches that the switch takes for equal print alike. */
function prefix(given: Prefix | undefined, family: Family): string | undefined {
  if (given && given.family !== family) throw new RangeError(`this match is for IPv${family}`);
  if (!given?.length) return undefined;
  const text = printedPrefixes.get(given) ?? formatHostOrPrefix(networkOf(given));
  printedPrefixes.set(given, text);
  return text;
}
