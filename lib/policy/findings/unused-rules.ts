import { idleReason } from '@/lib/policy/coverage/sources';
import { type Filter, remoteAddresses } from '@/lib/policy/filter';
import { fateOf } from '@/lib/policy/operator/shares';
import { formatRanges } from '@/lib/policy/port-set';
import { storedPrefix } from '@/lib/policy/prefix';
import { ICMP, ICMPV6, SCTP, TCP, UDP } from '@/lib/policy/protocol';
import type { Rule } from '@/lib/policy/rule';
import { addressSet } from '@/lib/policy/sets/address-set';
import { holdsAll } from '@/lib/policy/sets/edges';
import { deletingRule } from './edits';
import { aboveMembers, policiesText } from './rules-above';
import type { FindingDraft, FindingKind, Inventory, Watchfulness } from './types';

/** With less, that nothing was seen says too little. */
const LEAST_WATCHED = 0.5;
const ENTRIES_NAMED = 8;
/** Others, such as VRRP and OSPF, live on multicast, which OVN does not track. */
const TRACKED: readonly (number | null)[] = [null, TCP, UDP, SCTP, ICMP, ICMPV6];

const MULTICAST = addressSet(['224.0.0.0/4', '255.255.255.255', 'ff00::/8'].map(storedPrefix));

/** A shared group is left alone, since its use in other projects is not the owner's to see. */
export const unusedRules: FindingKind = {
  name: 'unused_rule',
  label: 'Unused for 30 days',
  find: (inventory) =>
    inventory.groups.flatMap((group) => {
      const { addresses, traffic } = inventory;
      const watched = traffic?.watched.get(group.id);
      if (
        !traffic ||
        !watched ||
        watched.share < LEAST_WATCHED ||
        group.isShared ||
        !group.stateful
      )
        return [];
      return group.rules
        .filter(
          (rule) =>
            traffic.unusedRules.has(rule.id) &&
            isTracked(rule, addresses) &&
            !idleReason(rule, addresses),
        )
        .map((rule): FindingDraft => {
          const last = traffic.unusedRules.get(rule.id);
          const history = last
            ? `Its last use was on ${last.toISOString().slice(0, 10)}.`
            : 'No use of it was ever recorded.';
          return {
            severity: 'low',
            subject: group,
            title: 'A rule was not used in 30 days',
            detail: `${history} ${qualification([watched], [rule], inventory)}`,
            ruleIds: [rule.id],
            fix: deletingRule(rule),
          };
        });
    }),
};

export const unusedPorts: FindingKind = {
  name: 'unused_ports',
  label: 'Unused ports',
  find: (inventory) =>
    inventory.portGroups.flatMap(({ id, isShared }): FindingDraft[] => {
      const { groups, traffic } = inventory;
      const { entries = [], groupIds = [] } = traffic?.unusedEntries.get(id) ?? {};
      const users = groups.filter(
        (group) => groupIds.includes(group.id) && !group.isShared && group.stateful,
      );
      const watched = users.flatMap((group) => traffic?.watched.get(group.id) ?? []);
      const isKnown =
        watched.length === groupIds.length && watched.every(({ share }) => share >= LEAST_WATCHED);
      if (entries.length === 0 || isShared || !isKnown) return [];

      const rules = users
        .flatMap((group) => group.rules)
        .filter(({ selector }) => selector.kind === 'ports' && selector.portGroupId === id);
      const more = entries.length - ENTRIES_NAMED;
      const list =
        formatRanges(entries.slice(0, ENTRIES_NAMED)) + (more > 0 ? ` and ${more} more` : '');
      return [
        {
          severity: 'low',
          subject: { kind: 'port_group', id },
          title: `Not used in 30 days: ${list}`,
          detail: `The port group's other entries were. ${qualification(watched, rules, inventory)}`,
          ruleIds: [],
          fix: {
            title: 'Remove these ports',
            edits: [{ type: 'remove-entries', portGroupId: id, entries }],
          },
        },
      ];
    }),
};

function isTracked({ protocol, remote, family }: Rule, addresses: Filter['addresses']): boolean {
  return (
    TRACKED.includes(protocol) && !holdsAll(MULTICAST, remoteAddresses(remote, family, addresses))
  );
}

function qualification(
  watched: readonly Watchfulness[],
  rules: readonly Rule[],
  inventory: Inventory,
): string {
  const percent = Math.floor(Math.min(...watched.map(({ share }) => share)) * 100);
  const losses = watched.some(({ hasLosses }) => hasLosses)
    ? ', and some of their traffic was not recorded'
    : '';
  const multicast = rules.some(({ protocol }) => protocol !== TCP)
    ? ' Multicast is not seen on OVN.'
    : '';
  const allows = rules.flatMap((rule) => allowsAbove(rule, inventory));
  const above =
    allows.length > 0
      ? ` What is allowed by ${policiesText(allows, inventory.names)} is not counted.`
      : '';
  return `Each member was watched for at least ${percent}% of that time${losses}.${multicast}${above}`;
}

/** Traffic is recorded under the operator's allow that decides it, and not under the rule that would. */
function allowsAbove(rule: Rule, inventory: Inventory): Rule[] {
  if (!inventory.operator?.policies.length) return [];
  const group = inventory.groups.find(({ id }) => id === rule.groupId);
  const cases = group ? aboveMembers(group, inventory) : [];
  return cases.flatMap((above) => fateOf(rule, above).grantedBy);
}
