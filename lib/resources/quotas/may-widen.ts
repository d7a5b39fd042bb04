import { type Change, netChanges } from '@/lib/model/change';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import type { PortGroup } from '@/lib/model/schemas/port-groups';
import { ruleTraffic } from '@/lib/policy/filter';
import { portSet, subtract } from '@/lib/policy/port-set';
import { type StoredRule, toRule } from '@/lib/policy/rule';
import { wholeFamily } from '@/lib/policy/sets/address-set';
import { isNoTraffic, subtractTraffic, type TrafficSet } from '@/lib/policy/sets/traffic-set';

/** False for a write that only deletes and narrows. That can cost flows too, as when it splits a range. */
export function mayWiden(changes: readonly Change[]): boolean {
  return (
    changes.some(({ kind }) => kind === 'binding') ||
    netChanges(changes, 'rule').some(({ before, after }) => after && !holds(before, after)) ||
    netChanges(changes, 'port_group').some(
      ({ before, after }) => before && after && addsPorts(before, after),
    ) ||
    netChanges(changes, 'address_group').some(
      ({ before, after }) => before && after && after.addresses.length > before.addresses.length,
    ) ||
    netChanges(changes, 'interface').some(({ before, after }) => after && grows(before, after))
  );
}

function holds(before: StoredRule | undefined, after: StoredRule): boolean {
  const kept = [
    'direction',
    'remote_group_id',
    'remote_address_group_id',
    'port_group_id',
  ] as const;
  if (!before || kept.some((field) => before[field] !== after[field])) return false;
  return isNoTraffic(subtractTraffic(trafficOf(after), trafficOf(before)));
}

/** With a stand-in for each group that it names. */
function trafficOf(stored: StoredRule): TrafficSet {
  const rule = toRule(stored, [{ min: 1, max: 1 }]);
  const remoteId = 'id' in rule.remote ? rule.remote.id : '';
  return ruleTraffic(rule, new Map([[remoteId, [wholeFamily(rule.family)]]]));
}

function addsPorts(before: PortGroup, after: PortGroup): boolean {
  return subtract(portSet(after.ports.map(toRange)), portSet(before.ports.map(toRange))).length > 0;
}

function grows(before: Interface | undefined, after: Interface): boolean {
  const addressesOf = (port: Interface): number =>
    port.fixed_ips.length + port.allowed_address_pairs.length;
  return (
    !before ||
    after.security_groups.some((id) => !before.security_groups.includes(id)) ||
    addressesOf(after) > addressesOf(before) ||
    after['binding:vnic_type'] !== before['binding:vnic_type']
  );
}
