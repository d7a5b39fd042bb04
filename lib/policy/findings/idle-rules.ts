import { remoteAddresses } from '../filter';
import { ICMP, ICMPV6 } from '../protocol';
import { matchesNothing, meaningKeys, remoteKey, type Rule } from '../rule';
import { deletingRule } from './edits';
import type { FindingKind, Inventory, OwnSecurityGroup, FindingDraft } from './types';

export const idleRules: FindingKind = {
  name: 'matches_nothing',
  label: 'Matches nothing',
  find: (inventory) => inventory.groups.flatMap((group) => findIn(group, inventory)),
};

function findIn(
  group: OwnSecurityGroup,
  { addresses, withQuarantined }: Inventory,
): FindingDraft[] {
  // A quarantined member's come back when that is lifted.
  const hasAddresses = ({ remote, family }: Rule): boolean =>
    remoteAddresses(remote, family, addresses).length > 0 ||
    !!withQuarantined?.has(remoteKey(remote));
  // One of a pair of rules for both families is often idle, and is there for the day it is not.
  const meaningOf = meaningKeys();
  const pairKey = (rule: Rule): string => meaningOf(inBothFamilies(rule));
  const working = new Set(
    group.rules.filter((rule) => 'id' in rule.remote && hasAddresses(rule)).map(pairKey),
  );

  function reasonFor(rule: Rule): string | undefined {
    if (matchesNothing(rule)) return 'Its port group is empty. It will match once ports are added.';
    // A group that admits its own members is only waiting for them.
    if (hasAddresses(rule) || working.has(pairKey(rule)) || remoteKey(rule.remote) === group.id)
      return undefined;
    const holder =
      rule.remote.kind === 'group'
        ? 'No member of its remote group has an'
        : 'Its address group has no';
    return `${holder} IPv${rule.family} address. It will match once there is one.`;
  }

  return group.rules.flatMap((rule) => {
    const detail = reasonFor(rule);
    if (!detail) return [];
    return {
      severity: group.hasMembers ? 'medium' : 'low',
      subject: group,
      title: 'A rule matches nothing',
      detail,
      ruleIds: [rule.id],
      fix: deletingRule(rule),
    };
  });
}

/** The same for a rule and its twin in the other family. */
function inBothFamilies(rule: Rule): Rule {
  const isIcmp = rule.protocol === ICMP || rule.protocol === ICMPV6;
  return {
    ...rule,
    family: 4,
    expiresAt: null,
    ...(isIcmp && { protocol: ICMP, selector: { kind: 'all' } }),
  };
}
