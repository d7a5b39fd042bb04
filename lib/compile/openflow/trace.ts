import type { PortPolicy } from '@/lib/formats/port-security';
import { hostPrefix, parseAddress, type Prefix } from '@/lib/policy/prefix';
import { icmpOf, portProtocol } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';

import { PROTOCOL_WITHOUT_TUPLE } from './connection';
import { THROUGH } from './gate';
import { identitiesOf } from './identity';
import { type Match, printMatch, type Tuple } from './match';
import { type Attachment, STAGE } from './pipeline';
import { readRulePlace, type RulePlace } from './rules';

/** The first packet of a connection, as seen from a guarded port. Plain JSON. */
export interface TracePacket {
  direction: Direction;
  /** An IP protocol number. */
  protocol: number;
  remoteIp: string;
  /** The port's own address. The default is its first of the remote's family. */
  localIp?: string;
  /** The destination port, for TCP, UDP and SCTP. */
  port?: number;
  /** The default is an echo request. */
  icmpType?: number;
  icmpCode?: number;
}

/** No guard holds this MAC, so a trace ends with the one guard that it asks about. */
const REMOTE_MAC = 'fe:ff:ff:ff:ff:fe';
const LOCAL_PORT = 0xfffe;
const EPHEMERAL_PORT = 49152;
const ECHO_REQUEST = { 4: 8, 6: 128 };

/** The flow argument of `ofproto/trace`, which has no conntrack to fill in the original tuple. */
export function printTrace(
  attachment: Attachment,
  policy: PortPolicy | null,
  packet: TracePacket,
): string {
  const remote = host(packet.remoteIp);
  const { family } = remote;
  const [own] = policy ? identitiesOf(policy) : [];
  const mac = own?.mac ?? REMOTE_MAC;
  const first = own?.addresses[family][0] ?? { family, value: 0n };
  const local = packet.localIp === undefined ? hostPrefix(first) : host(packet.localIp);
  const isIngress = packet.direction === 'ingress';

  const tuple: Tuple = {
    protocol: packet.protocol,
    source: isIngress ? remote : local,
    destination: isIngress ? local : remote,
  };
  if (portProtocol(packet.protocol)) {
    if (packet.port === undefined) throw new RangeError('a trace of this protocol needs a port');
    Object.assign(tuple, { sourcePort: EPHEMERAL_PORT, destinationPort: packet.port });
  } else if (packet.protocol === icmpOf(family)) {
    const { icmpType = ECHO_REQUEST[family], icmpCode = 0 } = packet;
    Object.assign(tuple, { icmpType, icmpCode });
  }
  const frame: Match = isIngress
    ? { inPort: LOCAL_PORT, sourceMac: REMOTE_MAC, destinationMac: mac }
    : { inPort: attachment.ofport, sourceMac: mac, destinationMac: REMOTE_MAC };
  const original = packet.protocol === PROTOCOL_WITHOUT_TUPLE ? undefined : tuple;
  const ip = { family, ...tuple, original };
  // A trace takes values where a match takes masks, and names ports after their protocol.
  const ports = portProtocol(packet.protocol);
  return printMatch({ ...frame, connection: ['+trk', '-inv'], ip })
    .replace('+trk-inv', 'trk|new')
    .replace('in_port=65534', 'in_port=LOCAL')
    .replaceAll(',tp_', `,${ports}_`);
}

export function readTrace(
  output: string,
  attachment: Attachment,
  direction: Direction,
  isPinned = true,
): { isAllowed: boolean; rule: RulePlace | undefined } {
  const leaving = isPinned ? `set_field:0x${STAGE.sent}->reg7` : `set_field:0x${THROUGH}->reg6`;
  const passing = direction === 'ingress' ? `output:${attachment.ofport}` : leaving;
  const isAllowed = output.split('\n').some((line) => line.trim() === passing);
  return { isAllowed, rule: isAllowed ? readRulePlace(output) : undefined };
}

function host(text: string): Prefix {
  const address = parseAddress(text);
  if (!address) throw new RangeError(`${JSON.stringify(text)} is not an IP address`);
  return hostPrefix(address);
}
