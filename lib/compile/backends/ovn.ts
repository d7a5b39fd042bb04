import { groupBy } from '@/lib/policy/group-by';
import { LAST_PORT, type PortRange, type PortSet } from '@/lib/policy/port-set';
import { remembered } from '@/lib/policy/remembered';

import { sumOf } from '@/lib/policy/sum-of';
import { mergeKey, type MergedRule, mergeRules } from '../merge-rules';
import { type Backend, type Load, type SizedRule } from './backend';

/** OVN picks the chassis, so all of a group's members are taken to be on one, up to what one can run. */
const MOST_MEMBERS = 500;

/** ovn-northd makes one for new connections and one for the rest; or, if stateless, one to skip conntrack. */
const LOGICAL_FLOWS_PER_ACL = 2;

const PORT_BITS = 16;

/** The two lists of an ACL's match. The third is the members on one network. */
interface AclSize {
  key: string;
  addresses: number;
  masks: number;
  isOnePrefix: boolean;
}

export const OVN: Backend = {
  capabilities: {
    tracksConnections: true,
    pinsOtherMacs: true,
    pinsWithoutAddress: true,
    passesVlanTags: true,
  },
  mostMembers: MOST_MEMBERS,

  loadsOf(rules, members) {
    const acls = mergeRules(rules)
      .map(sizeOf)
      .filter(({ addresses }) => addresses > 0);
    const ports = Math.min(
      sumOf(members, ({ count }) => count),
      MOST_MEMBERS,
    );
    const networks = Math.min(members.length, ports);
    const flows = sumOf(acls, (acl) => flowsOf(acl, ports, networks)) * LOGICAL_FLOWS_PER_ACL;
    const [alone, together] = [conjunctionsOf(acls, 1), conjunctionsOf(acls, 2)];
    return [
      { meter: 'flows', place: 'ovn', amount: flows },
      ...members.map(({ networkId, count }): Load => {
        return { meter: 'conjunctions', place: networkId, amount: count > 1 ? together : alone };
      }),
    ];
  },
};

function sizeOf(rule: MergedRule<SizedRule>): AclSize {
  const { selector, remote, prefixes, parts } = rule;
  return {
    key: mergeKey(rule),
    addresses: prefixes?.length ?? parts[0].remotes,
    masks: selector.kind === 'ports' ? countMasks(selector.ports) : 1,
    isOnePrefix: remote.kind === 'prefix' && !prefixes,
  };
}

/**
 * On each network, one list of several values takes a flow for each. Two or three such lists make a
 * conjunction: a flow for each of their values, and one for the whole.
 */
function flowsOf({ addresses, masks }: AclSize, ports: number, networks: number): number {
  const lists = [addresses, masks].filter((length) => length > 1);
  const values = sumOf(lists, (length) => length);
  if (lists.length === 0) return ports;
  if (ports > networks) return ports + networks * (values + 1);
  return networks * (lists.length > 1 ? values + 1 : values);
}

/** The most that one flow may be part of. Conjunctions share a flow only if all their single values agree. */
function conjunctionsOf(acls: readonly AclSize[], ports: number): number {
  const conjunctive = acls.filter(
    ({ addresses, masks }) => [ports, addresses, masks].filter((length) => length > 1).length > 1,
  );
  const counts = [...groupBy(conjunctive, ({ key }) => key).values()].map((alike) => {
    const sharing = alike.filter(({ isOnePrefix }) => !isOnePrefix).length;
    return sharing < alike.length ? sharing + 1 : sharing;
  });
  return Math.max(0, ...counts);
}

const countMasks = remembered((ports: PortSet) => sumOf(ports, masksOfRange));

/** OVN makes a mask for each end of a range, and one for each bit that leads from an end inwards. */
function masksOfRange({ min, max }: PortRange): number {
  if (min === max) return 1;
  // It drops `<= 65535`, which leaves every bit of the lower end.
  if (max === LAST_PORT) return 1 + PORT_BITS - countOnes(min);
  const bits = 31 - Math.clz32(min ^ max);
  const below = 2 ** bits - 1;
  return 2 + bits - countOnes(min & below) + countOnes(max & below);
}

function countOnes(value: number): number {
  return value.toString(2).replaceAll('0', '').length;
}
