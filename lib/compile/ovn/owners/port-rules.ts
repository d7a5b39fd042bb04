import { permittedBy } from '@/lib/formats/port-claims';
import { groupBy } from '@/lib/policy/group-by';
import type { Family, Prefix } from '@/lib/policy/prefix';
import type { Direction } from '@/lib/policy/rule';
import { addressSet, wholeFamily } from '@/lib/policy/sets/address-set';
import { holdsAll, meets } from '@/lib/policy/sets/edges';

import { type Bounds, EVERYTHING, isExact, NOTHING, uniteBounds, UNKNOWN } from '../match';
import type { Step } from './outcomes';
import { aclsMatching, isDrop, type Surroundings } from './surroundings';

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

/** The owner's rules as they bear on one port, which they no longer name. */
export interface PortRules {
  addresses: AddressRules[];
  /** Whether a packet that no ACL matches is dropped, while the port is left to each. */
  dropsUnmatched: Record<'owner' | 'us', boolean>;
  /** An ACL of the owner's, or OVN's default, may decide some of its packets. */
  hasAcls: boolean;
  /** The ids of the ACLs that may match, and that we cannot read exactly. */
  unread: string[];
  /** Equal for ports whose rules are. */
  key: string;
}

/** Each address is judged apart, since an ACL or the owner's `port_security` may tell them apart. */
export function rulesOfPort(around: Surroundings, pin: readonly PinnedAddress[]): PortRules {
  const unpinned = ([4, 6] as const)
    .filter((family) => !pin.some(({ prefix }) => prefix.family === family))
    .map((family) => ({ mac: undefined, prefix: wholeFamily(family) }));
  const doubtful = new Set<string>();
  const all = [...pin, ...unpinned].map(({ mac, prefix }): AddressRules => {
    const matching = aclsMatching(around.switch, around.portName, addressSet([prefix]));
    for (const { acl, match } of matching)
      if (mac && acl.id && !isExact(match)) doubtful.add(acl.id);
    return {
      family: prefix.family,
      isPinned: mac !== undefined,
      blocked: blockedBy(around.portSecurity, mac, prefix),
      acls: { ingress: stepsOf(matching, 'ingress'), egress: stepsOf(matching, 'egress') },
    };
  });
  const distinct = new Map(all.map((each) => [textOf(each), each]));
  const { dropsByDefault, acls } = around.switch;
  const isBare = acls.length === 0 && !around.hasOtherAdopted;
  const dropsUnmatched = { owner: dropsByDefault && !isBare, us: dropsByDefault };
  const hasAcls =
    dropsUnmatched.owner || all.some(({ acls }) => acls.ingress.length + acls.egress.length > 0);
  const unread = [...doubtful];
  const key = textOf([dropsUnmatched, unread]) + [...distinct.keys()].join();
  return { addresses: [...distinct.values()], dropsUnmatched, hasAcls, unread, key };
}

function stepsOf(matching: ReturnType<typeof aclsMatching>, direction: Direction): Step[] {
  const steps = matching
    .filter(({ acl }) => acl.direction === direction)
    .map(({ acl, match }): Step => ({
      stage: acl.isAfterBalancing ? STAGE.afterBalancing : STAGE.acls,
      tier: acl.tier,
      priority: acl.priority,
      verdict: isDrop(acl) ? 'drop' : acl.action === 'pass' ? 'pass' : 'allow',
      match,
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

function textOf(value: unknown): string {
  return JSON.stringify(value, (_, each: unknown) => (typeof each === 'bigint' ? `${each}` : each));
}
