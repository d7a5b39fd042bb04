import { jsonObjectFrom } from 'kysely/helpers/postgres';

import { anyOf, kysely } from '@/lib/db/query';
import type { Read } from '@/lib/model/context';
import type { Filter } from '@/lib/policy/filter';
import type { Violation } from '@/lib/policy/findings/types';
import { groupBy } from '@/lib/policy/group-by';
import { violation } from '@/lib/policy/guardrails/check';
import { binds, forbiddenBy, type Guardrail } from '@/lib/policy/guardrails/guardrail';
import { describeWitness, witnessOf } from '@/lib/policy/guardrails/witness';
import { nameOf } from '@/lib/policy/name-of';
import { rememberedPair } from '@/lib/policy/remembered';
import { namesAny } from '@/lib/policy/stand-ins';

import { loadPolicy, type Policy } from '../visible-policy';
import { loadGuardrails } from './scope';

/** A group alone, or interfaces that are filtered alike with the first of them. */
interface FilteredAlike {
  projectId: string;
  groupIds: string[];
  portSecurity: boolean;
  port?: { id: string; name: string };
}

/** All that violations are found in. It holds other projects' addresses: keep it on the server. */
export interface Guarded extends Pick<Policy, 'rules' | 'addresses' | 'concealed'> {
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
  const { rules, addresses, concealed } = await loadPolicy(read, {
    security_group_id: { in: groupIds },
  });
  return { rules, addresses, concealed, bound, owners };
}

/** What breaks a guardrail now, by project. A rule that the project can edit is reported once, and otherwise an interface is. */
export function violationsIn({
  rules,
  addresses,
  concealed,
  bound,
  owners,
}: Guarded): Map<string, Violation[]> {
  const rulesByGroup = groupBy(rules, (rule) => rule.groupId);
  const packetOf = (
    guardrail: Guardrail,
    filter: Omit<Filter, 'addresses'>,
  ): string | undefined => {
    const witness = witnessOf(violation(forbiddenBy(guardrail), { ...filter, addresses }));
    const hidden = namesAny(filter, concealed) ? 'all' : [];
    return witness && describeWitness(witness, guardrail.direction, hidden);
  };
  // Once for each group, however many combinations it is in.
  const breakingRules = rememberedPair((guardrail: Guardrail, own: typeof rules) =>
    own.flatMap((rule) => {
      const packet = packetOf(guardrail, { rules: [rule], portSecurity: true });
      return packet ? { rule, packet } : [];
    }),
  );

  const found = new Map<string, Violation & { projectId: string }>();
  for (const { guardrail, projectId, groupIds, portSecurity, port } of bound) {
    const report = (id: string, cause: Violation['cause'], packet: string | undefined): void => {
      if (packet && !found.has(id)) found.set(id, { projectId, guardrail, packet, cause });
    };
    const blame = (packet: string | undefined): void =>
      port &&
      report(
        port.id,
        { kind: 'interface', id: port.id, name: nameOf(port), isFiltered: portSecurity },
        packet,
      );
    if (!portSecurity) blame(packetOf(guardrail, { rules: [], portSecurity }));
    for (const id of portSecurity ? groupIds : []) {
      for (const { rule, packet } of breakingRules(guardrail, rulesByGroup.get(id) ?? [])) {
        if (owners.get(id) === projectId && !rule.managedBy)
          report(rule.id, { kind: 'rule', rule }, packet);
        else blame(packet);
      }
    }
  }
  return groupBy([...found.values()], ({ projectId }) => projectId);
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

/** One for each combination of groups in use, and one for each running interface without a filter. */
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
    },
    select: { id: true, name: true, project_id: true, memberships: true },
  });
  return [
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
      port,
    })),
  ];
}
