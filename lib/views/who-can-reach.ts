import { keyOfTarget, rulesOver, TARGET_COLUMNS, targetOf } from '@/lib/analysis/policy-targets';
import { inForce, LABELS, type Named, named, running } from '@/lib/analysis/running';
import { loadPolicy, type Policy } from '@/lib/analysis/visible-policy';
import { authorize } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { type Analysis, defer, type Deferred, sizeOf } from '@/lib/model/deferred';
import { isEnforcing } from '@/lib/model/schemas/interfaces';
import { asSource } from '@/lib/policy/coverage/sources';
import type { Exposure, Source } from '@/lib/policy/coverage/types';
import { describeRule, type Sentence } from '@/lib/policy/describe-rule';
import { groupBy } from '@/lib/policy/group-by';
import { limitsText } from '@/lib/policy/operator/describe-fate';
import { type HolderKind, holderOf } from '@/lib/policy/operator/holder';
import type { PolicyTarget } from '@/lib/policy/operator/policy';
import { formatRanges, type PortSet } from '@/lib/policy/port-set';
import type { Family } from '@/lib/policy/prefix';
import type { PortProtocol } from '@/lib/policy/protocol';
import { remembered } from '@/lib/policy/remembered';
import { remoteKey } from '@/lib/policy/rule';
import { isAllUndenied, type Match, matchesOf, type Question } from '@/lib/policy/who-can-reach';

/** One rule's part in the answer. It holds for the interfaces of its `policySets`; a group's rule, for the members among them. */
export interface WayIn extends Pick<Match, 'sourceMatch'> {
  ruleId: string;
  sentence: Sentence;
  /** Null where no rule is needed. */
  holder: HolderKind | null;
  /** The security group, the operator policy or the quarantined interface. */
  group: Named;
  /** The addresses that operator rules keep out: `except address group hostile`. */
  limits: string;
  policySets: number[];
  family: Family;
  protocols: readonly PortProtocol[];
  ports: PortSet;
}

export interface ReachingSource {
  id: string;
  /** Null for a group that the viewer may not see. */
  source: Source | null;
  sourceName: string | null;
  exposure: Exposure;
  ways: WayIn[];
}

export interface ReachedInterface extends Named {
  portSecurity: boolean;
  /** Anyone reaches it, and no rule is involved. */
  isOpenToAll: boolean;
  /** The same for interfaces that are under the same operator rules, and filtered or not alike. */
  policySet: number;
  /** Those of its groups that have a way in. */
  groupIds: string[];
}

export interface Answer {
  /** Widest first. */
  sources: ReachingSource[];
  interfaces: ReachedInterface[];
}

interface PolicySet {
  target: PolicyTarget | null;
  portSecurity: boolean;
  /** Each with its place in the answer's order. */
  interfaces: (Named & { groupIds: string[]; place: number })[];
}

/** A match, with every set in which it is the same. */
type Found = Match & { policySets: number[]; group: Named };

const EXPOSURES: readonly Exposure[] = ['public', 'private', 'group'];

/** Who the ingress rules admit, on the actor's running interfaces; for an operator, on all. */
export async function whoCanReach(read: Read, question: Question): Promise<Deferred<Answer>> {
  authorize(read, 'policy:read');
  const inUse = await inForce(read);
  const policy = await loadPolicy(read, { direction: 'ingress', security_group: inUse });
  const groups = await read.db.securityGroup.findMany({ where: inUse, select: LABELS });
  const rows = await read.db.interface.findMany({
    where: await running(read),
    select: {
      ...LABELS,
      port_security_enabled: true,
      enforcement_mode: true,
      ...TARGET_COLUMNS,
    },
    orderBy: [
      { port_security_enabled: 'asc' },
      { enforcement_mode: 'desc' },
      { name: 'asc' },
      { id: 'asc' },
    ],
  });
  const alike = groupBy(
    rows.map((row, place) => ({ ...row, place })),
    (row) =>
      `${isEnforcing(row)} ${keyOfTarget(policy.operatorPolicies, targetOf(row))} ${row.quarantined_at && row.id}`,
  );
  const sets = [...alike.values()].map((same) => ({
    target: targetOf(same[0]),
    portSecurity: isEnforcing(same[0]),
    interfaces: same.map((row) => ({
      ...named(read, row),
      place: row.place,
      groupIds: row.memberships.map((membership) => membership.security_group_id),
    })),
  }));
  return defer(
    reachingSources,
    { policy, question, groups: groups.map((group) => named(read, group)), sets },
    sizeOf(policy) * sets.length,
  );
}

export const reachingSources: Analysis<
  { policy: Policy; question: Question; groups: Named[]; sets: PolicySet[] },
  Answer
> = {
  name: 'whoCanReach',
  run({ policy, question, groups, sets }) {
    const groupsById = new Map(groups.map((group) => [group.id, group]));
    const answers = sets.map((set) => answerIn(set, policy, question));
    const found = answers.flatMap(({ matches }, number) =>
      matches.map((match): Found => {
        const { groupId: id } = match.rule;
        const holder =
          holderOf(match.rule) === 'quarantine' ? sets[number]?.interfaces[0] : groupsById.get(id);
        return {
          ...match,
          policySets: [number],
          group: holder ?? { id, name: policy.names.get(id) ?? '' },
        };
      }),
    );
    return {
      sources: [...groupBy(joined(found, policy), ({ remote }) => remoteKey(remote)).values()]
        .map((same) => toSource(same, policy))
        .sort((a, b) => rankOf(a) - rankOf(b)),
      interfaces: answers
        .flatMap(({ interfaces }, policySet) => interfaces.map((each) => ({ ...each, policySet })))
        .sort((a, b) => a.place - b.place)
        .map(({ place, ...each }) => each),
    };
  },
};

function answerIn(
  { target, portSecurity, interfaces }: PolicySet,
  { rules, operatorPolicies, addresses, concealed }: Policy,
  question: Question,
): { matches: Match[]; interfaces: (Omit<ReachedInterface, 'policySet'> & { place: number })[] } {
  const above = { operatorRules: rulesOver(operatorPolicies, target), addresses, concealed };
  const isOpenToAll = !portSecurity && isAllUndenied(above, question);
  const held = new Set(interfaces.flatMap(({ groupIds }) => groupIds));
  const own = rules.filter(({ groupId }) => held.has(groupId));
  const matches = isOpenToAll
    ? []
    : matchesOf({ ...above, rules: own, portSecurity }, question, concealed);
  const open = new Set(matches.map(({ rule }) => rule.groupId));
  const reachesAll = isOpenToAll || [...open].some((id) => !held.has(id));
  return {
    matches,
    interfaces: interfaces
      .map((each) => ({
        ...each,
        portSecurity,
        isOpenToAll,
        groupIds: each.groupIds.filter((id) => open.has(id)),
      }))
      .filter(({ groupIds }) => reachesAll || groupIds.length > 0),
  };
}

function joined(found: readonly Found[], { names }: Policy): Found[] {
  const numbers = new Map<string, number>();
  const numberOf = remembered((ports: PortSet): number => {
    const text = formatRanges(ports);
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text) as number;
  });
  const keyOf = (each: Found): string =>
    [
      each.group.id,
      each.rule.id,
      each.rule.family,
      remoteKey(each.remote),
      each.protocols,
      numberOf(each.ports),
      each.sourceMatch,
      limitsText(each, names),
    ].join(' ');
  return [...groupBy(found, keyOf).values()].map((same) => ({
    ...same[0],
    policySets: [...new Set(same.flatMap(({ policySets }) => policySets))],
  }));
}

function toSource(matches: [Found, ...Found[]], { names }: Policy): ReachingSource {
  const [{ rule: first, remote, exposure }] = matches;
  const name = 'id' in remote ? names.get(remote.id) : null;
  return {
    id: first.id,
    source: name === undefined ? null : asSource(remote),
    sourceName: name ?? null,
    exposure: matches.some((match) => match.exposure === 'public') ? 'public' : exposure,
    ways: matches.map(({ rule, group, policySets, protocols, ports, sourceMatch, ...match }) => ({
      ruleId: rule.id,
      sentence: describeRule(rule, names),
      holder: rule.id ? holderOf(rule) : null,
      group: { id: group.id, name: group.name, otherProjectName: group.otherProjectName },
      limits: limitsText(match, names),
      policySets,
      family: rule.family,
      protocols,
      ports,
      sourceMatch,
    })),
  };
}

function rankOf({ source, exposure }: ReachingSource): number {
  return source?.kind === 'anywhere' ? -1 : EXPOSURES.indexOf(exposure);
}
