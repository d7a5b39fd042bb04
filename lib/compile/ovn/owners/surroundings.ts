import { SCTP, TCP, UDP } from '@/lib/policy/protocol';
import { remembered } from '@/lib/policy/remembered';
import type { Direction } from '@/lib/policy/rule';
import type { AddressSet } from '@/lib/policy/sets/address-set';
import { meets } from '@/lib/policy/sets/edges';
import { servicePoint } from '@/lib/policy/sets/service-set';

import { type Bounds, compileMatch, type Matcher, UNKNOWN } from '../match';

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
}

/** All that judges a port's traffic, besides our rules. */
export interface Surroundings {
  switch: OwnersSwitch;
  portName: string;
  /** As its owner wrote it. */
  portSecurity: readonly string[];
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

const matchersOf = remembered(({ acls, addressSets }: OwnersSwitch): Matcher[] =>
  acls.map(({ match, direction }) =>
    match === undefined
      ? () => UNKNOWN
      : compileMatch(match, { direction, addressSet: (name) => addressSets.get(name) }),
  ),
);

/** The ACLs that may match packets of one port, at these addresses of its own. */
export function aclsMatching(
  holder: OwnersSwitch,
  name: string,
  addresses?: AddressSet,
): { acl: OwnersAcl; match: Bounds }[] {
  const isIn = (group: string): boolean | undefined => holder.portGroups.get(group)?.has(name);
  return matchersOf(holder).flatMap((matcher, index) => {
    const match = matcher({ name, isIn, addresses });
    return match.possibly.length > 0 ? { acl: holder.acls[index] as OwnersAcl, match } : [];
  });
}

/** The ports that Linux and Windows pick for a client, to which its replies go. */
const REPLIES = [TCP, UDP, SCTP].flatMap((protocol) =>
  [32_768, 65_536].map((port) => servicePoint({ protocol, port })),
);

/** Whether a reply to or from this port may be dropped for as long as connections are not tracked. */
export function mayDropReplies(holder: OwnersSwitch, portName: string): boolean {
  if (holder.dropsByDefault && holder.acls.length > 0) return true;
  return aclsMatching(holder, portName).some(
    ({ acl, match }) =>
      isDrop(acl) && match.possibly.some(({ services }) => meets(REPLIES, services)),
  );
}
