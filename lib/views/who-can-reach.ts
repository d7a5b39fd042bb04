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
import type { PortSet } from '@/lib/policy/port-set';
import type { Family } from '@/lib/policy/prefix';
import type { PortProtocol } from '@/lib/policy/protocol';
import { remoteKey } from '@/lib/policy/rule';
import { type Match, matchesOf, type Question } from '@/lib/policy/who-can-reach';

/** One rule's part in the answer. It holds for every member of its group. */
export interface WayIn extends Pick<Match, 'sourceMatch'> {
  ruleId: string;
  sentence: Sentence;
  group: Named;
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
  /** Off, anyone reaches it, and no rule is involved. */
  portSecurity: boolean;
  /** Those of its groups that have a way in. */
  groupIds: string[];
}

export interface Answer {
  /** Widest first. */
  sources: ReachingSource[];
  interfaces: ReachedInterface[];
}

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
      memberships: { select: { security_group_id: true } },
    },
    orderBy: [
      { port_security_enabled: 'asc' },
      { enforcement_mode: 'desc' },
      { name: 'asc' },
      { id: 'asc' },
    ],
  });
  const interfaces = rows.map((row) => ({
    ...named(read, row),
    portSecurity: isEnforcing(row),
    groupIds: row.memberships.map((membership) => membership.security_group_id),
  }));
  return defer(
    reachingSources,
    { policy, question, groups: groups.map((group) => named(read, group)), interfaces },
    sizeOf(policy),
  );
}

export const reachingSources: Analysis<
  { policy: Policy; question: Question; groups: Named[]; interfaces: ReachedInterface[] },
  Answer
> = {
  name: 'whoCanReach',
  run({ policy, question, groups, interfaces }) {
    const matches = matchesOf(policy, question, policy.concealed);
    const open = new Set(matches.map(({ rule }) => rule.groupId));
    const groupsById = new Map(groups.map((group) => [group.id, group]));
    return {
      sources: [...groupBy(matches, ({ rule }) => remoteKey(rule.remote)).values()]
        .map((same) => toSource(same, groupsById, policy))
        .sort((a, b) => rankOf(a) - rankOf(b)),
      interfaces: interfaces
        .map((each) => ({ ...each, groupIds: each.groupIds.filter((id) => open.has(id)) }))
        .filter(({ portSecurity, groupIds }) => !portSecurity || groupIds.length > 0),
    };
  },
};

function toSource(
  matches: [Match, ...Match[]],
  groups: ReadonlyMap<string, Named>,
  { names }: Policy,
): ReachingSource {
  const [{ rule: first, exposure }] = matches;
  const { remote } = first;
  const name = 'id' in remote ? names.get(remote.id) : null;
  return {
    id: first.id,
    source: name === undefined ? null : asSource(remote),
    sourceName: name ?? null,
    exposure: matches.some((match) => match.exposure === 'public') ? 'public' : exposure,
    ways: matches.map(({ rule, protocols, ports, sourceMatch }) => ({
      ruleId: rule.id,
      sentence: describeRule(rule, names),
      group: groups.get(rule.groupId) ?? { id: rule.groupId, name: '' },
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
