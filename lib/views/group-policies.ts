import type { Policy } from '@/lib/analysis/visible-policy';
import { isOperator } from '@/lib/auth/permissions';
import { ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { appliesTo, type PolicyTarget } from '@/lib/policy/operator/policy';

/** Why some members of a group are not filtered as its map says. */
export interface Departures {
  /** Those that bind some members, through another group or project, and those of the map that miss some. */
  policies: { id: string; name: string }[];
  quarantined: number;
}

/** Any member of the group in the viewer's project. For an operator, who sees every project, in the group's own. */
export async function targetOfGroup({ db, actor }: Read, id: string): Promise<PolicyTarget> {
  const group =
    isOperator(actor) &&
    (await db.securityGroup.findFirst({ where: { id }, select: { project_id: true } }));
  return { projectId: group ? group.project_id : actor.projectId, groupIds: [id] };
}

export async function loadDepartures(
  { db, actor }: Read,
  { operatorPolicies }: Policy,
  target: PolicyTarget,
): Promise<Departures> {
  const ids = [...target.groupIds];
  const combinations =
    operatorPolicies.length > 0
      ? await db.combination.findMany({ where: { ...ownedBy(actor), group_ids: { hasSome: ids } } })
      : [];
  const members = combinations.map((row) => ({
    projectId: row.project_id,
    groupIds: row.group_ids,
  }));
  return {
    policies: operatorPolicies
      .filter((policy) =>
        members.some((member) => appliesTo(policy, member) !== appliesTo(policy, target)),
      )
      .map(({ id, name }) => ({ id, name })),
    quarantined: await db.interface.count({
      where: {
        ...ownedBy(actor),
        quarantined_at: { not: null },
        memberships: { some: { security_group_id: { in: ids } } },
      },
    }),
  };
}
