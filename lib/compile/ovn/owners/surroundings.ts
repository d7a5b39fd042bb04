import { DHCP, DHCPV6 } from '@/lib/policy/dhcp';
import { ICMP, ICMPV6, SCTP, TCP, UDP } from '@/lib/policy/protocol';
import { remembered } from '@/lib/policy/remembered';
import type { Direction } from '@/lib/policy/rule';
import type { AddressSet } from '@/lib/policy/sets/address-set';
import { edgesOf, holdsAll, meets } from '@/lib/policy/sets/edges';
import { servicePoint, type ServiceSet } from '@/lib/policy/sets/service-set';

import { PRIORITY } from '../acl';
import { type Bounds, compileMatch, type Frame, type Matcher, UNKNOWN } from '../match';

/** An ACL that someone else wrote. */
export interface OwnersAcl {
  /** Empty where it only stands for whatever may be there. */
  id: string;
  direction: Direction;
  isAfterBalancing: boolean;
  tier: number;
  priority: number;
  action: string;
  /** Absent where its meaning cannot be known. */
  match?: string;
}

/** What others have put on one switch. Plain data, so that a thread can be given it. */
export interface OwnersSwitch {
  acls: readonly OwnersAcl[];
  /** Those that the ACLs name. */
  addressSets: ReadonlyMap<string, readonly string[]>;
  /** Those that the ACLs name, with the names of their ports on this switch, if they have any. */
  portGroups: ReadonlyMap<string, ReadonlySet<string>>;
  /** OVN's `default_acl_drop` is on. It acts on a switch that has any ACL. */
  dropsByDefault: boolean;
  /** The IPv4 addresses that its ports list. */
  hosts?: ReadonlySet<string>;
  portCount?: number;
}

/** All that judges a port's traffic, besides our rules. */
export interface Surroundings {
  switch: OwnersSwitch;
  portName: string;
  /** As its owner wrote it. */
  portSecurity: readonly string[];
  /** Those that the switch or the port's DHCP options name. */
  subnets?: readonly string[];
  /** The switch has ACLs of ours for other ports too. */
  hasOtherAdopted?: boolean;
}

/** For rules that we cannot see: they may drop anything, and if they outrank ours, admit anything. */
export function unseenRules(mayOutrankOurs: boolean): Surroundings {
  const acls = (['ingress', 'egress'] as const).flatMap((direction) => {
    const acl = { id: '', direction, isAfterBalancing: false, tier: 0 };
    const above = mayOutrankOurs ? [{ ...acl, priority: 32_767, action: 'allow' }] : [];
    return [...above, { ...acl, priority: 0, action: 'drop' }];
  });
  const unseen = { acls, addressSets: new Map(), portGroups: new Map(), dropsByDefault: false };
  return { switch: unseen, portName: '', portSecurity: [] };
}

export function isDrop({ action }: OwnersAcl): boolean {
  return action === 'drop' || action === 'reject';
}

const matchersFor = (frame?: Frame) =>
  remembered(({ acls, addressSets }: OwnersSwitch): Matcher[] =>
    acls.map(({ match, direction }) =>
      match === undefined
        ? () => UNKNOWN
        : compileMatch(match, { direction, frame, addressSet: (name) => addressSets.get(name) }),
    ),
  );
const MATCHERS = { ip: matchersFor(), arp: matchersFor('arp'), other: matchersFor('other') };

/** The ACLs that may match one port's packets at these addresses of its own, or its other frames. */
export function aclsMatching(
  holder: OwnersSwitch,
  name: string,
  among?: AddressSet | Frame,
): { acl: OwnersAcl; match: Bounds }[] {
  const isIn = (group: string): boolean | undefined => holder.portGroups.get(group)?.has(name);
  const [kind, addresses] = typeof among === 'string' ? [among] : ['ip' as const, among];
  return MATCHERS[kind](holder).flatMap((matcher, index) => {
    const match = matcher({ name, isIn, addresses });
    return match.possibly.length > 0 ? { acl: holder.acls[index] as OwnersAcl, match } : [];
  });
}

const ports = (protocol: number, first: number, last = first) =>
  [servicePoint({ protocol, port: first }), servicePoint({ protocol, port: last }) + 1] as const;
const messages = (protocol: number, type: number) =>
  [
    servicePoint({ protocol, type, code: 0 }),
    servicePoint({ protocol, type: type + 1, code: 0 }),
  ] as const;

/** The ports that Linux and Windows pick for a client, echo replies, and errors about a connection. */
const REPLIES = edgesOf([
  ...[TCP, UDP, SCTP].map((protocol) => ports(protocol, 32_768, 65_535)),
  ...[0, 3, 11, 12].map((type) => messages(ICMP, type)),
  ...[1, 2, 3, 4, 129].map((type) => messages(ICMPV6, type)),
]);

/** Whether a reply to or from this port may be dropped for as long as connections are not tracked. */
export function mayDropReplies(holder: OwnersSwitch, portName: string): boolean {
  if (holder.dropsByDefault && holder.acls.length > 0) return true;
  return aclsMatching(holder, portName).some(
    ({ acl, match }) =>
      isDrop(acl) && match.possibly.some(({ services }) => meets(REPLIES, services)),
  );
}

const LEASES: Record<Direction, ServiceSet> = {
  ingress: edgesOf([DHCP, DHCPV6].map(({ client }) => ports(UDP, client))),
  egress: edgesOf([DHCP, DHCPV6].map(({ server }) => ports(UDP, server))),
};
const ALL_UDP = ports(UDP, 0, 65_535);

/**
 * Whether the ACLs that keep a guest's leases may overrule a drop of the owner's. One of incoming
 * UDP alone is taken as aimed at false servers.
 */
export function dhcpDrops(
  holder: OwnersSwitch,
  portName: string,
): 'aimed' | 'incidental' | undefined {
  const overruled = aclsMatching(holder, portName).filter(
    ({ acl, match }) =>
      isDrop(acl) &&
      !acl.isAfterBalancing &&
      (acl.tier > 0 || acl.priority <= PRIORITY.housekeeping) &&
      match.possibly.some(({ services }) => meets(LEASES[acl.direction], services)),
  );
  if (overruled.length === 0) return undefined;
  const isAimed = overruled.some(
    ({ acl, match }) =>
      acl.direction === 'ingress' &&
      match.possibly.every(({ services }) => holdsAll(ALL_UDP, services)),
  );
  return isAimed ? 'aimed' : 'incidental';
}
