import { ECHO } from '@/lib/policy/explain/packet';
import { CLIENT_PORTS } from '@/lib/policy/explain/replies';
import { LAST_PORT } from '@/lib/policy/port-set';
import { SCTP } from '@/lib/policy/protocol';
import { protocolLabel } from '../describe-rule';
import { formatIcmp } from '../icmp-types';
import { bitsOf, networkOf, type Prefix } from '../prefix';
import { icmpOf, portProtocol } from '../protocol';
import type { Direction } from '../rule';
import { addressSet } from '../sets/address-set';
import { ALL_SERVICES, type Service, servicePoint } from '../sets/service-set';
import type { TrafficBlock } from '../sets/traffic-set';

/**
 * `single` is one peer and one service. The others stand for many: one peer's ports, one service's
 * peers, and whatever is left once an interface has too many kinds of traffic.
 */
export const SHAPES = ['single', 'scan', 'many_peers', 'other'] as const;
export type Shape = (typeof SHAPES)[number];

export const VERDICTS = ['allowed', 'dropped', 'would_drop'] as const;
export type TrafficVerdict = (typeof VERDICTS)[number];

/** An interface's connections that are alike but for their source ports and their time. */
export interface Conversation {
  readonly shape: Shape;
  readonly direction: Direction;
  /** Null for the shape `other`. */
  readonly protocol: number | null;
  /** One address, or a prefix that holds all the peers. */
  readonly remote: Prefix;
  /** The first and last destination port. An ICMP message is its type times 256, plus its code. */
  readonly places: readonly [first: number, last: number];
}

const CODES = 256;

export function icmpPlace(type: number, code: number): number {
  return type * CODES + code;
}

/** That of its first place. */
export function serviceOf({
  protocol,
  remote,
  places: [place],
}: Conversation): Service | undefined {
  if (protocol === null) return undefined;
  if (protocol === icmpOf(remote.family))
    return { protocol, type: Math.floor(place / CODES), code: place % CODES };
  return portProtocol(protocol) ? { protocol, port: place } : { protocol };
}

/** All the packets that it may stand for. */
export function blockOf({ protocol, remote, places: [first, last] }: Conversation): TrafficBlock {
  const services =
    protocol === null
      ? ALL_SERVICES
      : [servicePoint({ protocol, port: first }), servicePoint({ protocol, port: last }) + 1];
  return { addresses: addressSet([remote]), services };
}

/** The longest prefix that holds both, which are of one family. */
export function coveringPrefix(a: Prefix, b: Prefix): Prefix {
  const differing = a.value === b.value ? 0 : (a.value ^ b.value).toString(2).length;
  const length = Math.min(a.length, b.length, bitsOf(a.family) - differing);
  return length === a.length ? a : networkOf({ ...a, length });
}

/** As in "TCP 5432", "ICMP echo-request" or "a scan of TCP 1-65535". */
export function describeService(conversation: Conversation): string {
  const service = serviceOf(conversation);
  if (!service) return 'assorted traffic';
  const label = protocolLabel(service.protocol);
  const [first, last] = conversation.places;
  if (conversation.shape === 'scan')
    return `a scan of ${label}${'port' in service ? ` ${first}-${last}` : ''}`;
  if ('type' in service)
    return `${label} ${formatIcmp(conversation.remote.family, service.type, service.code || null)}`;
  return service.port === undefined ? label : `${label} ${first}`;
}

/** The userspace datapath tracks SCTP without its ports, so such a conversation may be on any. */
export function withPortsKnown(conversation: Conversation): Conversation {
  const { protocol, places } = conversation;
  return protocol === SCTP && places[1] === 0
    ? { ...conversation, shape: 'scan', places: [0, LAST_PORT] }
    : conversation;
}

/** What a stateless group must admit too. Undefined where no reply is known. */
export function repliesTo(conversation: Conversation): Conversation | undefined {
  const { protocol, remote, places } = conversation;
  const direction = conversation.direction === 'ingress' ? 'egress' : 'ingress';
  if (portProtocol(protocol))
    return {
      ...conversation,
      direction,
      shape: 'scan',
      places: [CLIENT_PORTS.min, CLIENT_PORTS.max],
    };
  if (protocol !== icmpOf(remote.family)) return { ...conversation, direction };
  const { request, reply } = ECHO[remote.family];
  const place = icmpPlace(reply, 0);
  return places[0] === icmpPlace(request, 0)
    ? { ...conversation, direction, places: [place, place] }
    : undefined;
}
