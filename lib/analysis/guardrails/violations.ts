import { jsonObjectFrom } from 'kysely/helpers/postgres';

import { anyOf, kysely } from '@/lib/db/query';
import type { Read } from '@/lib/model/context';
import { allowancesOf } from '@/lib/policy/evaluator';
import type { Filter } from '@/lib/policy/filter';
import type { Violation } from '@/lib/policy/findings/types';
import { groupBy } from '@/lib/policy/group-by';
import { binds, forbiddenBy, type Guardrail } from '@/lib/policy/guardrails/guardrail';
import { describeWitness, witnessOf } from '@/lib/policy/guardrails/witness';
import { nameOf } from '@/lib/policy/name-of';
import { remembered } from '@/lib/policy/remembered';
import type { OperatorRule, Rule } from '@/lib/policy/rule';
import { clipBlocks } from '@/lib/policy/sets/blocks';
import { namesAny, withoutConcealed } from '@/lib/policy/stand-ins';

import type { Setup } from '../impact/cohorts';
import { loadUncounted, loadUnfilterable } from '../impact/load-bound';
import { operatorRulesOf } from '../impact/policies';
import { loadPolicy, type Policy } from '../visible-policy';
import { loadGuardrails } from './scope';

/** A group alone, or interfaces that are filtered alike with the first of them. */
interface FilteredAlike extends Setup {
  projectId: string;
  port?: { id: string; name: string };
}

/** All that violations are found in. It holds other projects' addresses: keep it on the server. */
export interface Guarded extends Pick<
  Policy,
  'rules' | 'operatorPolicies' | 'addresses' | 'concealed'
> {
  bound: (FilteredAlike & { guardrail: Guardrail })[];
  /** The project of each group that no cluster manages. */
  owners: ReadonlyMap<string, string>;
}

/** Undefined where no guardrail applies. Checks no permission on `projectIds`. */
export async function loadGuarded(read: Read, projectIds: string[]): Promise<Guarded | undefined> {
  const guardrails = (await loadGuardrails(read.db)).filter(
    ({ project_id }) => project_id === null || projectIds.includes(project_id),
  );
  if (guardrails.length === 0) return undefined;
  const groups = await read.db.securityGroup.findMany({
    where: { project_id: { in: projectIds }, managed_by: null },
    select: { id: true, project_id: true },
  });
  const owners = new Map(groups.map(({ id, project_id }) => [id, project_id]));
  const bound = await boundSettings(read, guardrails, [
    ...groups.map(({ id, project_id }) => ({
      projectId: project_id,
      groupIds: [id],
      portSecurity: true,
    })),
    ...(await loadInterfaceSettings(read, projectIds)),
  ]);
  const groupIds = [...new Set(bound.flatMap((each) => each.groupIds))];
  const { rules, operatorPolicies, addresses, concealed } = await loadPolicy(read, {
    security_group_id: { in: groupIds },
  });
  return { rules, operatorPolicies, addresses, concealed, bound, owners };
}

/**
 * What breaks a guardrail now, by project. A rule that the project can edit is reported once, and otherwise
 * an interface is: for an operator's allow, one in each project.
 */
export function violationsIn(guarded: Guarded): Map<string, Violation[]> {
  const { rules, operatorPolicies, concealed, bound, owners } = guarded;
  const rulesByGroup = groupBy(rules, (rule) => rule.groupId);
  const managed = new Set<Rule>(rules.filter(({ managedBy }) => managedBy));
  // Once for each group under the same operator rules, however many combinations it is in.
  const breakingUnder = remembered((guardrail: Guardrail) =>
    remembered((above: readonly OperatorRule[]) => {
      const breaking = (filter: Omit<Filter, 'addresses'>, isAbove = false): Breaking[] =>
        breakingRules(guardrail, filter, guarded).filter(
          ({ rule }) => 'action' in rule === isAbove,
        );
      // Whether a rule is overridden must not tell who is in a concealed group.
      const operatorRules = withoutConcealed(above, concealed);
      return {
        allows: breaking({ operatorRules: above, rules: [], portSecurity: true }, true),
        unfiltered: breaking({ operatorRules, rules: [], portSecurity: false }),
        ofGroup: remembered((own: readonly Rule[]) =>
          breaking({ operatorRules, rules: own, portSecurity: true }),
        ),
      };
    }),
  );

  const found = new Map<string, Violation & { projectId: string }>();
  const toldPolicies = new Set<string>();
  for (const setting of bound) {
    const { guardrail, projectId, groupIds, portSecurity, port } = setting;
    const breaking = breakingUnder(guardrail)(
      operatorRulesOf(operatorPolicies, projectId, setting),
    );
    const report = (key: string, violation: Omit<Violation, 'guardrail'>): void => {
      if (!found.has(key)) found.set(key, { projectId, guardrail, ...violation });
    };
    const blame = (packet: string, policy?: string): void => {
      if (!port) return;
      const cause = {
        kind: 'interface',
        id: port.id,
        name: nameOf(port),
        isFiltered: portSecurity,
      } as const;
      const key = JSON.stringify([projectId, guardrail.name, policy]);
      if (found.has(port.id) || (policy && toldPolicies.has(key))) return;
      toldPolicies.add(key);
      report(port.id, { cause, packet, policy });
    };
    for (const { rule, packet } of breaking.allows)
      blame(packet, operatorPolicies.find(({ id }) => id === rule.groupId)?.name);
    if (!portSecurity) breaking.unfiltered.forEach(({ packet }) => blame(packet));
    for (const id of portSecurity ? groupIds : []) {
      const own = rulesByGroup.get(id);
      for (const { rule, packet } of own ? breaking.ofGroup(own) : []) {
        if (owners.get(id) === projectId && !managed.has(rule))
          report(rule.id, { cause: { kind: 'rule', rule }, packet });
        else blame(packet);
      }
    }
  }
  return groupBy([...found.values()], ({ projectId }) => projectId);
}

interface Breaking {
  rule: Rule;
  packet: string;
}

/** The rules that decide that a forbidden packet passes. */
function breakingRules(
  guardrail: Guardrail,
  filter: Omit<Filter, 'addresses'>,
  { addresses, concealed }: Guarded,
): Breaking[] {
  const { direction } = guardrail;
  const allowances = allowancesOf({ ...filter, addresses }, direction);
  const isHiddenAbove = namesAny({ ...filter, rules: [] }, concealed);
  return [...groupBy(allowances, ({ rule }) => rule)].flatMap(([rule, blocks]) => {
    const witness = witnessOf(clipBlocks(blocks, forbiddenBy(guardrail)));
    const hidden = isHiddenAbove || namesAny({ rules: [rule] }, concealed) ? 'all' : [];
    return witness ? { rule, packet: describeWitness(witness, direction, hidden) } : [];
  });
}

async function boundSettings(
  { db }: Read,
  guardrails: readonly Guardrail[],
  settings: readonly FilteredAlike[],
): Promise<(FilteredAlike & { guardrail: Guardrail })[]> {
  const guarded = await db.securityGroup.findMany({
    where: { name: { in: guardrails.flatMap(({ security_group }) => security_group ?? []) } },
    select: { id: true, name: true },
  });
  const names = new Map(guarded.map(({ id, name }) => [id, name]));
  return settings.flatMap((setting) => {
    const groups = setting.groupIds.map((id) => ({ id, name: names.get(id) }));
    return guardrails
      .filter((guardrail) => binds(guardrail, setting.projectId, groups))
      .map((guardrail) => ({ ...setting, guardrail }));
  });
}

/** One for each combination of groups in use, and one for each running interface without a filter. None for those in quarantine. */
async function loadInterfaceSettings({ db }: Read, projectIds: string[]): Promise<FilteredAlike[]> {
  const combinations = await kysely(db)
    .selectFrom('combinations')
    .select(['project_id', 'group_ids'])
    .select((eb) =>
      jsonObjectFrom(
        eb
          .selectFrom('interfaces')
          .select(['interfaces.id', 'name'])
          .whereRef('combination', '=', 'combinations.id')
          .orderBy('name')
          .orderBy('interfaces.id')
          .limit(1),
      ).as('port'),
    )
    .where('project_id', '=', anyOf(projectIds))
    .execute();
  const unfiltered = await db.interface.findMany({
    where: {
      project_id: { in: projectIds },
      OR: [{ port_security_enabled: false }, { enforcement_mode: 'monitor' }],
      admin_state_up: true,
      network: { admin_state_up: true },
      quarantined_at: null,
    },
    select: { id: true, name: true, project_id: true, memberships: true },
  });
  const bare = await loadUnfilterable(db, { project_id: { in: projectIds } });
  const beyond = new Set(bare.map(({ id }) => id));
  // Only an operator's allow can open anything on these.
  const inNoGroup = (await loadUncounted(db, projectIds, [])).filter(
    ({ after }) => after.portSecurity,
  );
  return [
    ...inNoGroup.map(({ projectId, after, interfaces: [port] }) => ({ ...after, projectId, port })),
    ...combinations.map((row) => ({
      projectId: row.project_id,
      groupIds: row.group_ids,
      portSecurity: true,
      port: row.port ?? undefined,
    })),
    ...unfiltered.map(({ project_id, memberships, ...port }) => ({
      projectId: project_id,
      groupIds: memberships.map((each) => each.security_group_id),
      portSecurity: false,
      ...(beyond.has(port.id) && { isBeyondPolicies: true as const }),
      port,
    })),
  ];
}
