import { type Change, netChanges } from '@/lib/model/change';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import type { PortGroup } from '@/lib/model/schemas/port-groups';
import { ruleTraffic } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { fingerprintOf } from '@/lib/policy/normalize-rule';
import { ALL_PORTS, type PortRange, portSet, subtract } from '@/lib/policy/port-set';
import { storedPrefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import { type StoredRule, toRule } from '@/lib/policy/rule';
import { addressSet, type AddressSet, wholeFamily } from '@/lib/policy/sets/address-set';
import { holdsAll } from '@/lib/policy/sets/edges';
import {
  isNoTraffic,
  subtractTraffic,
  type TrafficSet,
  unionTraffic,
} from '@/lib/policy/sets/traffic-set';

/**
 * `narrows` only deletes, or takes ports away. `refines` admits no more than before either, but lists new
 * rules or addresses. Both can cost flows, as when a range or a prefix is split.
 */
export type Growth = 'narrows' | 'refines' | 'widens';

export function growthOf(changes: readonly Change[]): Growth {
  const widens =
    changes.some(({ kind }) => kind === 'binding') ||
    netChanges(changes, 'port_group').some(
      ({ before, after }) => before && after && addsPorts(before, after),
    ) ||
    netChanges(changes, 'interface').some(({ before, after }) => after && grows(before, after));
  if (widens) return 'widens';

  const lists = netChanges(changes, 'address_group').flatMap(({ before, after }) =>
    before && after && listsMore(before.addresses, after.addresses)
      ? { had: setOf(before.addresses), has: setOf(after.addresses) }
      : [],
  );
  const rules = netChanges(changes, 'rule');
  const added = rules.flatMap(({ before, after }) =>
    after && !(before && holds(before, after)) ? after : [],
  );
  if (
    lists.some(({ had, has }) => !holdsAll(had, has)) ||
    !replace(
      added,
      rules.flatMap(({ before }) => before ?? []),
    )
  )
    return 'widens';
  return lists.length + added.length > 0 ? 'refines' : 'narrows';
}

function holds(before: StoredRule, after: StoredRule): boolean {
  return (
    namesOf(before) === namesOf(after) &&
    isNoTraffic(subtractTraffic(trafficOf(after), trafficOf(before)))
  );
}

/** Whether the former rules of their groups admitted all that these can. */
function replace(added: readonly StoredRule[], former: readonly StoredRule[]): boolean {
  const byNames = groupBy(former, namesOf);
  const unionOf = remembered((same: StoredRule[]) =>
    unionTraffic(same.map((rule) => trafficOf(rule))),
  );
  const isHeld = (traffic: TrafficSet, like: StoredRule): boolean => {
    const same = byNames.get(namesOf(like));
    return !!same && isNoTraffic(subtractTraffic(traffic, unionOf(same)));
  };
  return added.every((rule) => {
    const anyRemote = { ...rule, remote_group_id: null, remote_address_group_id: null };
    return [rule, anyRemote].some(
      (like) =>
        isHeld(trafficOf(rule), like) ||
        isHeld(trafficOf(rule, ALL_PORTS), { ...like, port_group_id: null }),
    );
  });
}

/** All of a rule that `trafficOf` does not show. */
function namesOf(rule: StoredRule): string {
  const shown = {
    ethertype: 'IPv4',
    protocol: null,
    port_range_min: null,
    port_range_max: null,
    remote_ip_prefix: null,
  } as const;
  return `${rule.security_group_id} ${fingerprintOf({ ...rule, ...shown })}`;
}

/** With a stand-in for each group that it names. */
function trafficOf(
  stored: StoredRule,
  ports: readonly PortRange[] = [{ min: 1, max: 1 }],
): TrafficSet {
  const rule = toRule(stored, ports);
  const remoteId = 'id' in rule.remote ? rule.remote.id : '';
  return ruleTraffic(rule, new Map([[remoteId, [wholeFamily(rule.family)]]]));
}

function addsPorts(before: PortGroup, after: PortGroup): boolean {
  return subtract(portSet(after.ports.map(toRange)), portSet(before.ports.map(toRange))).length > 0;
}

function setOf(addresses: readonly string[]): AddressSet {
  return addressSet(addresses.map(storedPrefix));
}

/** A rule pays for the addresses of its own family. */
function listsMore(before: readonly string[], after: readonly string[]): boolean {
  const countOf = (addresses: readonly string[], isIpv6: boolean): number =>
    addresses.filter((each) => each.includes(':') === isIpv6).length;
  return [false, true].some((isIpv6) => countOf(after, isIpv6) > countOf(before, isIpv6));
}

function grows(before: Interface | undefined, after: Interface): boolean {
  const addressesOf = (port: Interface): string[] =>
    [...port.fixed_ips, ...port.allowed_address_pairs].map((each) => each.ip_address);
  return (
    !before ||
    after.security_groups.some((id) => !before.security_groups.includes(id)) ||
    listsMore(addressesOf(before), addressesOf(after)) ||
    after['binding:vnic_type'] !== before['binding:vnic_type']
  );
}

/** Such a write is never refused for its size. */
export function onlyDeletes(changes: readonly Change[]): boolean {
  const changesPorts = changes.some(
    ({ kind, after }) => after && (kind === 'port_group' || kind === 'rule'),
  );
  return !changesPorts && growthOf(changes) === 'narrows';
}
