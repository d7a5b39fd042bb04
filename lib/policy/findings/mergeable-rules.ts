import { ruleTraffic } from '../filter';
import { groupBy } from '../group-by';
import { formatRanges, NO_PORTS, type PortSet, portSet } from '../port-set';
import { portProtocol } from '../protocol';
import { remoteKey, type Rule } from '../rule';
import { wholeFamily } from '../sets/address-set';
import { sameTraffic, type TrafficSet, unionTraffic } from '../sets/traffic-set';
import { portGroupNameFor, rulesAfter } from './edits';
import type { Edit, FindingKind, OwnSecurityGroup, FindingDraft } from './types';

/** Rules that differ only in their ports. */
type Run = [Rule, ...Rule[]];

const FEWEST_RULES = 3;
const LONGEST_DESCRIPTION = 255;

export const mergeableRules: FindingKind = {
  name: 'mergeable_rules',
  label: 'Can be merged',
  find: ({ groups, mostRanges }) =>
    groups.flatMap((group) => {
      const runs = [...groupBy(group.rules.filter(isMergeable), familyAndKey).values()].filter(
        (run) => run.length >= FEWEST_RULES && portsOf(run).length <= mostRanges,
      );
      // The same ports in both families share one port group.
      const twins = groupBy(runs, (run) => `${keyOf(run[0])} ${formatRanges(portsOf(run))}`);
      return [...twins.values()].flatMap((same) => observe(same, group) ?? []);
    }),
};

/** A rule with a port group must go on following that group. */
function isMergeable({ selector, expiresAt }: Rule): boolean {
  return selector.kind === 'ports' && selector.portGroupId === null && !expiresAt;
}

function keyOf({ direction, protocol, remote }: Rule): string {
  return `${direction} ${protocol} ${remoteKey(remote)}`;
}

function familyAndKey(rule: Rule): string {
  return `${rule.family} ${keyOf(rule)}`;
}

function portsOf(run: Run): PortSet {
  return portSet(
    run.flatMap(({ selector }) => (selector.kind === 'ports' ? selector.ports : NO_PORTS)),
  );
}

function observe(runs: [Run, ...Run[]], group: OwnSecurityGroup): FindingDraft | undefined {
  const rules = runs.flat();
  const [[{ protocol, direction }]] = runs;
  const ports = portsOf(runs[0]);
  const edits: Edit[] = [
    ...runs
      .flatMap((run) => run.slice(1))
      .map(({ id }): Edit => ({ type: 'delete-rule', ruleId: id })),
    {
      type: 'set-ports',
      ruleIds: runs.map(([oldest]) => oldest.id),
      ports,
      portGroupName: portGroupNameFor(group, `${portProtocol(protocol)}-${direction}`),
      description: joinDescriptions(rules),
    },
  ];
  if (!sameTraffic(trafficOf(rules), trafficOf(rulesAfter(rules, edits)))) return undefined;

  const result = runs.length > 1 ? 'one rule for each family' : 'one rule';
  return {
    severity: 'low',
    subject: group,
    title: `These ${rules.length} rules can be ${result}${ports.length > 1 ? ' with a port group' : ''}`,
    detail: 'They differ only in their ports. Merged, they admit exactly the same packets.',
    ruleIds: rules.map(({ id }) => id),
    fix: { title: 'Merge the rules', edits },
  };
}

/** As if the remote group held every address, so that the proof holds for an empty one too. */
function trafficOf(rules: readonly Rule[]): TrafficSet {
  const everything = [wholeFamily(4), wholeFamily(6)];
  return unionTraffic(
    rules.map((rule) => ruleTraffic(rule, new Map([[remoteKey(rule.remote), everything]]))),
  );
}

/** As many whole descriptions as fit. */
export function joinDescriptions(rules: readonly { description?: string }[]): string {
  return [...new Set(rules.map((rule) => rule.description ?? ''))]
    .filter((description) => description !== '')
    .reduce((joined, next) => {
      const longer = joined ? `${joined}; ${next}` : next;
      return longer.length <= LONGEST_DESCRIPTION ? longer : joined;
    }, '');
}
