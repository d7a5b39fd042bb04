import { groupBy } from '../group-by';
import { ALL_PORTS } from '../port-set';
import { matchesNothing } from '../rule';
import { addressSet, wholeFamily } from '../sets/address-set';
import { servicesOf, type ServiceSet } from '../sets/service-set';
import {
  intersectTraffic,
  isNoTraffic,
  sameTraffic,
  subtractTraffic,
  type TrafficBlock,
  type TrafficSet,
  trafficSet,
  unionTraffic,
} from '../sets/traffic-set';
import { deletingRule } from './edits';
import { exposedBy } from './sensitive-services';
import type { FindingKind, HeldGroup, Inventory, KeptRule, Observation } from './types';

/** A rule at its widest: as if each group that it names held every address, or every port. */
interface Reach extends TrafficBlock {
  readonly rule: KeptRule;
  readonly remoteId: string | null;
  readonly portGroupId: string | null;
  /** The ports that another rule can count on it for. */
  readonly lent: ServiceSet;
  readonly isDependable: boolean;
  /** Its first and last service, to dismiss most pairs of rules quickly. */
  readonly first: number;
  readonly last: number;
}

/**
 * A rule is redundant only if it stays so whoever joins or leaves a group, and whatever other
 * projects do with what they share. So only rules of its own group count, and a remote group is
 * never taken for its present addresses.
 */
export const redundantRules: FindingKind = {
  name: 'redundant_rule',
  label: 'Redundant',
  find(inventory) {
    const ownPortGroups = new Set(inventory.portGroups.map(({ id }) => id));
    return inventory.groups.flatMap((group) => {
      const reaches = group.rules
        .filter((rule) => !matchesNothing(rule))
        .map((rule) => reachOf(rule, ownPortGroups, inventory));
      const alike = groupBy(reaches, ({ rule }) => `${rule.direction} ${rule.family}`);
      return [...alike.values()].flatMap((rules) => findAmong(rules, group));
    });
  },
};

function reachOf(rule: KeptRule, ownPortGroups: Set<string>, { addresses }: Inventory): Reach {
  const { remote, selector, protocol, family } = rule;
  const portGroupId = selector.kind === 'ports' ? selector.portGroupId : null;
  const present = servicesOf(rule);
  const services = portGroupId
    ? servicesOf({ protocol, selector: { kind: 'ports', ports: ALL_PORTS, portGroupId } })
    : present;
  return {
    rule,
    remoteId: 'id' in remote ? remote.id : null,
    portGroupId,
    addresses: addressSet([remote.kind === 'prefix' ? remote.prefix : wholeFamily(family)]),
    services,
    lent: portGroupId && !ownPortGroups.has(portGroupId) ? [] : present,
    // "SSH from the office" must outlive "SSH from anywhere", which has a finding of its own.
    isDependable: !rule.isTemporary && exposedBy(rule, addresses).length === 0,
    first: services[0] ?? 0,
    last: services.at(-1) ?? 0,
  };
}

/** A rule found redundant covers no other, so any number of the fixes may be applied. */
function findAmong(reaches: readonly Reach[], group: HeldGroup): Observation[] {
  let kept = reaches.filter((reach) => reach.isDependable);
  const redundant = reaches.toReversed().filter((reach) => {
    const parts = overlapping(reach, kept).map(({ traffic }) => traffic);
    const isCovered = isNoTraffic(subtractTraffic(trafficSet(reach), unionTraffic(parts)));
    if (isCovered) kept = kept.filter((other) => other !== reach);
    return isCovered;
  });

  return redundant.toReversed().map((reach) => {
    const parts = overlapping(reach, kept);
    const whole = parts.find(({ traffic }) => sameTraffic(traffic, trafficSet(reach)));
    const causeIds = (whole ? [whole] : parts).map(({ id }) => id);
    const others = whole ? 'Another rule admits' : `Together, ${causeIds.length} other rules admit`;
    return {
      severity: 'low',
      subject: group,
      title: 'A rule is redundant',
      detail: `${others} all that it does.`,
      ruleIds: [reach.rule.id],
      causeIds,
      fix: deletingRule(reach.rule),
    };
  });
}

/** The part of a rule's traffic that each of the others is sure to admit. */
function overlapping(
  reach: Reach,
  others: readonly Reach[],
): { id: string; traffic: TrafficSet }[] {
  const [from = 0n, to = 0n] = reach.addresses;
  return others
    .filter(
      (other) =>
        other.first < reach.last &&
        reach.first < other.last &&
        (other.addresses[0] ?? to) < to &&
        from < (other.addresses[1] ?? from) &&
        other !== reach &&
        (other.remoteId === null || other.remoteId === reach.remoteId),
    )
    .map(({ rule, addresses, portGroupId, services, lent }) => {
      const sure = { addresses, services: portGroupId === reach.portGroupId ? services : lent };
      return { id: rule.id, traffic: intersectTraffic(trafficSet(sure), trafficSet(reach)) };
    })
    .filter(({ traffic }) => !isNoTraffic(traffic));
}
