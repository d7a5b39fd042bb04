import { isDeepStrictEqual } from 'node:util';

import type { Db } from '@/lib/db/database';
import { type Change, netChanges } from '@/lib/model/change';
import { loadOperatorPolicies, toOperatorRule } from '@/lib/model/load-operator-policies';
import { loadRanges } from '@/lib/model/load-rules';
import type { ShownOperatorPolicy } from '@/lib/model/schemas/operator-policies';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import { appliesTo, type OperatorPolicy, operatorRulesFor } from '@/lib/policy/operator/policy';
import { portSet } from '@/lib/policy/port-set';
import { storedPrefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import type { OperatorRule, Rule } from '@/lib/policy/rule';

import type { Setup } from './cohorts';

/** In order of priority. A rule that the write left alone is the same object at both moments. */
export interface Policies {
  before: readonly OperatorPolicy[];
  after: readonly OperatorPolicy[];
  /** Both states of those that changed, or that name something that did. */
  reached: readonly OperatorPolicy[];
}

export const NO_POLICIES: Policies = { before: [], after: [], reached: [] };

/** Reads the policies after a write, and takes the write back out of them. */
export async function loadPolicies(
  db: Db,
  changes: readonly Change[],
  reachedIds: readonly string[],
): Promise<Policies> {
  const after = await loadOperatorPolicies(db);
  const changed = netChanges(changes, 'operator_policy');
  const restored = await restore(
    db,
    changed.flatMap(({ before }) => before ?? []),
    after,
  );
  const kept = after.filter(({ id }) => !changed.some((change) => change.id === id));
  const withEarlierPorts = earlierPorts(changes);
  const before = [...kept, ...restored]
    .map((policy) => ({ ...policy, rules: policy.rules.map(withEarlierPorts) }))
    .sort((a, b) => a.priority - b.priority);
  const reached = [...before, ...after].filter(({ id }) => reachedIds.includes(id));
  return { before, after, reached };
}

/** Gives a function for a rule as it was before the write changed its port group. */
export function earlierPorts(changes: readonly Change[]): <Each extends Rule>(rule: Each) => Each {
  const earlier = new Map(
    netChanges(changes, 'port_group').map(({ id, before }) => [
      id,
      portSet(before?.ports.map(toRange) ?? []),
    ]),
  );
  return (rule) => {
    const { selector } = rule;
    const ports = selector.kind === 'ports' && earlier.get(selector.portGroupId ?? '');
    return ports ? { ...rule, selector: { ...selector, ports } } : rule;
  };
}

async function restore(
  db: Db,
  shown: readonly ShownOperatorPolicy[],
  present: readonly OperatorPolicy[],
): Promise<OperatorPolicy[]> {
  const ranges = await loadRanges(
    db,
    shown.flatMap(({ rules }) => rules.flatMap((rule) => rule.port_group_id ?? [])),
  );
  const names = shown.flatMap((policy) => policy.security_group ?? []);
  const query = { where: { name: { in: names } }, select: { id: true, name: true } } as const;
  const groups = names.length > 0 ? await db.securityGroup.findMany(query) : [];
  const byId = new Map(present.flatMap(({ rules }) => rules).map((rule) => [rule.id, rule]));
  const orPresent = (rule: OperatorRule): OperatorRule => {
    const same = byId.get(rule.id);
    const isSame = same && isDeepStrictEqual(same, { ...rule, description: same.description });
    return isSame ? same : rule;
  };
  return shown.map(({ id, name, priority, project_id, security_group, rules }) => ({
    id,
    name,
    priority,
    projectId: project_id,
    groupIds:
      security_group === null
        ? null
        : groups.flatMap((group) => (group.name === security_group ? group.id : [])),
    rules: rules.map((rule) => orPresent(toOperatorRule(id, rule, ranges))),
  }));
}

const NO_RULES: readonly OperatorRule[] = [];
const parsedQuarantine = remembered((allow: readonly string[]) => ({
  allow: allow.map(storedPrefix),
}));
const listsOf = remembered<readonly OperatorPolicy[], Map<string, readonly OperatorRule[]>>(
  () => new Map(),
);

/** The same list for all who are under the same policies. */
export function operatorRulesOf(
  policies: readonly OperatorPolicy[],
  projectId: string,
  setup: Setup | undefined,
): readonly OperatorRule[] {
  if (!setup || setup.isBeyondPolicies) return NO_RULES;
  const target = { projectId, groupIds: setup.groupIds };
  if (setup.quarantine)
    return operatorRulesFor(policies, {
      ...target,
      quarantine: parsedQuarantine(setup.quarantine),
    });
  const key = policies.flatMap((policy, at) => (appliesTo(policy, target) ? at : [])).join();
  const lists = listsOf(policies);
  if (!lists.has(key)) lists.set(key, operatorRulesFor(policies, target));
  return lists.get(key) ?? NO_RULES;
}
