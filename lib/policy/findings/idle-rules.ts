import { type Filter, remotePrefixes } from '../filter';
import { ICMP, ICMPV6 } from '../protocol';
import { remoteKey } from '../remote-key';
import { matchesNothing, type Rule } from '../rule';
import { deletingRule } from './edits';
import type { FindingKind, HeldGroup, Observation } from './types';

export const idleRules: FindingKind = {
  name: 'matches_nothing',
  label: 'Matches nothing',
  find: ({ groups, addresses }) => groups.flatMap((group) => findIn(group, addresses)),
};

function findIn(group: HeldGroup, addresses: Filter['addresses']): Observation[] {
  const hasAddresses = ({ remote, family }: Rule): boolean =>
    remotePrefixes(remote, family, addresses).length > 0;
  // One of a pair of rules for both families is often idle, and is there for the day it is not.
  const working = new Set(group.rules.filter(hasAddresses).map(pairKey));

  function reasonFor(rule: Rule): string | undefined {
    if (matchesNothing(rule)) return 'Its port group is empty. It will match once ports are added.';
    // A group that admits its own members is only waiting for them.
    if (working.has(pairKey(rule)) || remoteKey(rule.remote) === group.id) return undefined;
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

/** Equal for a rule and its twin in the other family. */
function pairKey({ direction, remote, protocol, selector }: Rule): string {
  const isIcmp = protocol === ICMP || protocol === ICMPV6;
  return JSON.stringify([direction, remoteKey(remote), isIcmp ? 'icmp' : [protocol, selector]]);
}
