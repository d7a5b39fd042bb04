import { permittedBy } from '@/lib/formats/port-claims';
import { groupBy } from '@/lib/policy/group-by';
import { linkLocalOf } from '@/lib/policy/mac';
import { type Family, type Prefix, storedPrefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import type { Direction } from '@/lib/policy/rule';
import { addressSet, wholeFamily } from '@/lib/policy/sets/address-set';
import { holdsAll, meets } from '@/lib/policy/sets/edges';
import { FEW_EDGES, type TrafficSet } from '@/lib/policy/sets/traffic-set';

import { type Bounds, EVERYTHING, isExact, NOTHING, uniteBounds, UNKNOWN } from '../match';
import { broadcastsOf } from './broadcasts';
import type { Step } from './outcomes';
import { aclsMatching, isDrop, type OwnersSwitch, type Surroundings } from './surroundings';

export const STAGE = { portSecurity: 0, acls: 1, afterBalancing: 2 } as const;

export interface PinnedAddress {
  mac: string;
  prefix: Prefix;
}

/** What meets the packets to and from one of a port's own addresses. */
export interface AddressRules {
  family: Family;
  /** False for a family of which our pin has no address. */
  isPinned: boolean;
  /** What the owner's `port_security` drops. */
  blocked: Bounds;
  acls: Record<Direction, Step[]>;
}

/** An address that no pin lists, and at which a guest is reached all the same. */
export interface ImpliedRules extends AddressRules {
  /** It is multicast or broadcast, and not the guest's link-local one. */
  isShared: boolean;
}

/** The owner's rules as they bear on one port, which they no longer name. */
export interface PortRules {
  addresses: AddressRules[];
  /** Only those that the owner treats unlike every pinned address. */
  implied: ImpliedRules[];
  /** Whether a packet that no ACL matches is dropped, while the port is left to each. */
  dropsUnmatched: Record<'owner' | 'us', boolean>;
  /** An ACL of the owner's, or OVN's default, may decide some of its packets. */
  hasAcls: boolean;
  /** The ids of the ACLs that may match, and that we cannot read exactly. */
  unread: string[];
  /** Equal for ports of one switch whose rules are, and never for ports whose rules differ. */
  key: string;
}

const SHARED = ['224.0.0.0/4', '255.255.255.255', 'ff00::/8'].map(storedPrefix);

/** `ct.inv` is left out, since no connection starts with an invalid packet. */
const CONNECTION_STATE = /\bct(?!\.inv\b)[._]/;

/** Each address is judged apart, since an ACL or the owner's `port_security` may tell them apart. */
export function rulesOfPort(around: Surroundings, pin: readonly PinnedAddress[]): PortRules {
  const unpinned = ([4, 6] as const)
    .filter((family) => !pin.some(({ prefix }) => prefix.family === family))
    .map((family) => ({ mac: undefined, prefix: wholeFamily(family) }));
  const textOf = printerFor(around.switch);
  const doubtful = new Set<string>();
  const rulesAt = (prefix: Prefix, isPinned: boolean, blocked: Bounds): AddressRules => {
    const matching = aclsMatching(around.switch, around.portName, addressSet([prefix]));
    for (const { acl, match } of matching)
      if (isPinned && acl.id && !isExact(match)) doubtful.add(acl.id);
    return rulesFrom(matching, prefix.family, isPinned, blocked);
  };
  const all = [...pin, ...unpinned].map(({ mac, prefix }) =>
    rulesAt(prefix, mac !== undefined, blockedBy(around.portSecurity, mac, prefix)),
  );
  const distinct = new Map(all.map((each) => [textOf(each), each]));
  const broadcasts = broadcastsOf(
    around,
    pin.map(({ prefix }) => prefix),
  );
  // Few ACLs tell these from the pin, which one look at them all shows.
  const together = aclsMatching(around.switch, around.portName, addressSet(broadcasts));
  const areAsPinned = distinct.has(textOf(rulesFrom(together, 4, true, NOTHING)));
  const shared = [...SHARED, ...(areAsPinned ? [] : broadcasts)];
  const unlike = impliedBy(pin, around.portSecurity, shared).flatMap(
    ({ prefix, blocked, isShared }) => {
      const rules = rulesAt(prefix, true, blocked);
      return distinct.has(textOf(rules)) ? [] : { ...rules, isShared };
    },
  );
  const implied = [...new Map(unlike.map((each) => [textOf(each), each])).values()];
  const { dropsByDefault, acls } = around.switch;
  const isBare = acls.length === 0 && !around.hasOtherAdopted;
  const dropsUnmatched = { owner: dropsByDefault && !isBare, us: dropsByDefault };
  const hasAcls =
    dropsUnmatched.owner || all.some(({ acls }) => acls.ingress.length + acls.egress.length > 0);
  const unread = [...doubtful];
  const key = textOf([dropsUnmatched, unread, implied]) + [...distinct.keys()].join();
  return { addresses: [...distinct.values()], implied, dropsUnmatched, hasAcls, unread, key };
}

type Matching = ReturnType<typeof aclsMatching>;

function rulesFrom(
  matching: Matching,
  family: Family,
  isPinned: boolean,
  blocked: Bounds,
): AddressRules {
  const acls = { ingress: stepsOf(matching, 'ingress'), egress: stepsOf(matching, 'egress') };
  return { family, isPinned, blocked, acls };
}

function impliedBy(
  pin: readonly PinnedAddress[],
  portSecurity: readonly string[],
  shared: readonly Prefix[],
): { prefix: Prefix; blocked: Bounds; isShared: boolean }[] {
  // Port security passes multicast frames of either family, whichever it lists, and a MAC's
  // link-local address with any other IPv6 one.
  const ipv6 = pin.filter(({ prefix }) => prefix.family === 6);
  const local = [...new Set(ipv6.map(({ mac }) => mac))].map((mac) => {
    const permitted = permittedBy(portSecurity, mac);
    const hasIpv6 = permitted?.some(({ family }) => family === 6);
    const blocked = !permitted ? UNKNOWN : hasIpv6 ? NOTHING : EVERYTHING;
    return { prefix: linkLocalOf(mac), blocked, isShared: false };
  });
  return [...shared.map((prefix) => ({ prefix, blocked: NOTHING, isShared: true })), ...local];
}

export function stepsOf(matching: Matching, direction: Direction): Step[] {
  const steps = matching
    .filter(({ acl }) => acl.direction === direction)
    .map(({ acl, match }): Step => ({
      stage: acl.isAfterBalancing ? STAGE.afterBalancing : STAGE.acls,
      tier: acl.tier,
      priority: acl.priority,
      verdict: isDrop(acl) ? 'drop' : acl.action === 'pass' ? 'pass' : 'allow',
      match,
      needsTracking: isDrop(acl) && CONNECTION_STATE.test(acl.match ?? ''),
    }));
  const alike = groupBy(steps, ({ match, ...place }) => JSON.stringify(place));
  return [...alike.values()].map((same) => ({
    ...same[0],
    match: uniteBounds(same.map(({ match }) => match)),
  }));
}

function blockedBy(portSecurity: readonly string[], mac: string | undefined, own: Prefix): Bounds {
  const permitted = permittedBy(portSecurity, mac);
  if (!permitted) return UNKNOWN;
  const [allowed, wanted] = [addressSet(permitted), addressSet([own])];
  if (holdsAll(allowed, wanted)) return NOTHING;
  return meets(wanted, allowed) ? UNKNOWN : EVERYTHING;
}

let lastNumber = 0;

/** A large set is printed as a number: a blocklist runs to megabytes, and each port has a key. */
const printerFor = remembered<OwnersSwitch, (value: unknown) => string>(() => {
  const numbers = new Map<string, number>();
  const print = remembered((traffic: TrafficSet) => {
    const text = traffic.map(({ from, services }) => `${from} ${services}`).join(';');
    if (traffic.length <= FEW_EDGES) return text;
    if (!numbers.has(text)) numbers.set(text, (lastNumber += 1));
    return numbers.get(text);
  });
  return (value) =>
    JSON.stringify(value, (name, each: unknown) =>
      name === 'surely' || name === 'possibly' ? print(each as TrafficSet) : each,
    );
});
