import type { GroupName } from '@/lib/balancers/names';
import type { Frontend, FrontendRule } from '@/lib/balancers/types';
import type { Prisma } from '@/lib/db/database';
import type { RuleDraft } from '@/lib/policy/normalize-rule';

import { resolveReference } from '../common/references';
import { toColumns } from '../rules/checks';
import { insertGroup } from '../security-groups/default-group';
import { blaming, type Job } from './job';

type Group = Pick<Prisma.SecurityGroupModel, 'id'> & {
  rules: Pick<Prisma.RuleModel, 'id' | 'fingerprint'>[];
};

/** Rules to write together, once every balancer has had its turn. */
export interface RuleEdits {
  add: (RuleDraft & { security_group_id: string; description?: string })[];
  remove: string[];
}

/** Gives the group that the cluster manages under a name, and makes it if there is none. */
export type EnsureGroup = (name: GroupName, description: string) => Promise<Group>;

/** Reads at once those of the named groups that exist. A name is not unique without its tags. */
export async function loadManagedGroups(
  { write, cluster }: Job,
  names: readonly GroupName[],
): Promise<EnsureGroup> {
  const { project_id } = cluster;
  const keyOf = ({ name, tags }: GroupName): string => [name, ...tags].join();
  const rows = await write.db.securityGroup.findMany({
    where: { project_id, name: { in: names.map(({ name }) => name) } },
    include: { rules: { where: { direction: 'ingress' } } },
  });
  const managed = rows.filter(({ managed_by }) => managed_by === cluster.id);
  const groups = new Map<string, Group>(managed.map((row) => [keyOf(row), row]));
  return async ({ name, tags }, description) => {
    const key = keyOf({ name, tags });
    const group = groups.get(key) ?? {
      id: (await insertGroup(write, project_id, { name, tags, description })).id,
      rules: [],
    };
    groups.set(key, group);
    return group;
  };
}

/** What makes a generated group's ingress rules those of its plan. */
export async function frontendEdits(job: Job, group: Group, plan: Frontend): Promise<RuleEdits> {
  const wanted = new Map<string, RuleEdits['add'][number]>();
  for (const rule of plan.rules) {
    const draft = await draftOf(job, rule);
    wanted.set(toColumns(draft).fingerprint, { ...draft, security_group_id: group.id });
  }
  const outdated = group.rules.filter(({ fingerprint }) => !wanted.delete(fingerprint));
  return { add: [...wanted.values()], remove: outdated.map(({ id }) => id) };
}

async function draftOf(
  { write }: Job,
  { family, protocol, port, from }: FrontendRule,
): Promise<RuleDraft> {
  const rule = {
    direction: 'ingress' as const,
    ethertype: `IPv${family}`,
    protocol,
    port_range_min: port,
    port_range_max: port,
  };
  if ('cidr' in from) return { ...rule, remote_ip_prefix: from.cidr };
  const { addressGroup } = from;
  const { id } = await blaming(addressGroup, () =>
    resolveReference(write, 'address_group', addressGroup.value),
  );
  return { ...rule, remote_address_group_id: id };
}
