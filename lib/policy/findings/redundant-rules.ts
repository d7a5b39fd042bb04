import { groupBy } from '../group-by';
import { ALL_PORTS } from '../port-set';
import { matchesNothing, type Rule } from '../rule';
import { addressSet, wholeFamily } from '../sets/address-set';
import { servicesOf } from '../sets/service-set';
import { coverFinder, type Reach } from './cover';
import { deletingRule } from './edits';
import { exposedBy } from './sensitive-services';
import type { FindingKind, OwnSecurityGroup, Inventory, FindingDraft } from './types';

/**
 * A rule is redundant only if it stays so whoever joins or leaves a group, and whatever other
 * projects do with what they share. So only rules of its own group count, no operator's, and a remote group is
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

function reachOf(rule: Rule, ownPortGroups: Set<string>, inventory: Inventory): Reach {
  const { remote, selector, protocol, family } = rule;
  const portGroupId = selector.kind === 'ports' ? selector.portGroupId : null;
  const present = servicesOf(rule);
  const services = portGroupId
    ? servicesOf({ protocol, selector: { kind: 'ports', ports: ALL_PORTS, portGroupId } })
    : present;
  return {
    rule,
    portGroupId,
    addresses: addressSet([remote.kind === 'prefix' ? remote.prefix : wholeFamily(family)]),
    services,
    lent: portGroupId && !ownPortGroups.has(portGroupId) ? [] : present,
    // "SSH from the office" must outlive "SSH from anywhere", which has a finding of its own, or will once no operator denies it.
    isDependable:
      !rule.expiresAt && exposedBy(rule, [{ addresses: inventory.addresses }]).length === 0,
  };
}

/** A rule found redundant covers no other, so any number of the fixes may be applied. */
function findAmong(reaches: readonly Reach[], group: OwnSecurityGroup): FindingDraft[] {
  const kept = new Set(reaches.filter((reach) => reach.isDependable));
  const coverOf = coverFinder(reaches, kept);
  const redundant = reaches.toReversed().filter((reach) => {
    const isCovered = coverOf(reach) !== undefined;
    if (isCovered) kept.delete(reach);
    return isCovered;
  });

  const lastingCoverOf = coverFinder(reaches, kept);
  return redundant.toReversed().flatMap((reach) => {
    const causeIds = lastingCoverOf(reach)?.map(({ rule }) => rule.id);
    if (!causeIds) return [];
    const others =
      causeIds.length === 1
        ? 'Another rule admits'
        : `Together, ${causeIds.length} other rules admit`;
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
