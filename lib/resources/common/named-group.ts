import type { Db, Prisma } from '@/lib/db/database';
import { usableBy } from '@/lib/model/access';
import { fieldError } from '@/lib/model/errors';
import { listBriefly } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';

/** What a guardrail or an operator policy binds. Null stands for every project, and for every interface. */
export interface NamedScope {
  project_id: string | null;
  security_group: string | null;
}

/** Refuses a name that would bind nothing, and says what may have been meant. */
export async function requireNamedGroup(
  db: Db,
  scope: NamedScope,
  noun: 'guardrail' | 'policy',
): Promise<void> {
  const { security_group: name, project_id } = scope;
  if (name === null) return;
  const reach = withinReach(scope);
  if (await db.securityGroup.count({ where: { name, ...reach } })) return;

  const refuse = (message: string): never => {
    throw fieldError('InvalidInput', 'security_group', message);
  };
  // Elsewhere a group may be given by its id or as `project/name`.
  const [project, ...rest] = name.split('/');
  const qualified = { name: rest.join('/'), project: { OR: [{ name: project }, { id: project }] } };
  const meant = await db.securityGroup.findFirst({
    where: rest.length > 0 ? qualified : { id: name },
  });
  if (meant) refuse(`A ${noun} takes a group's name alone. Write ${quoted(meant.name)}.`);

  const others = await db.securityGroup.groupBy({
    by: ['name'],
    where: { name: { not: '' }, ...reach },
    orderBy: { name: 'asc' },
  });
  const place = project_id === null ? 'any project' : 'that project';
  const names = listBriefly(others.map((other) => other.name));
  refuse(
    `There is no security group ${quoted(name)} in ${place}, so the ${noun} would bind nothing. ` +
      `Create the group first, or choose one of: ${names}.`,
  );
}

/** Selects the groups that the interfaces of the scope's project can be in. */
export function withinReach({ project_id }: NamedScope): Prisma.SecurityGroupWhereInput {
  return project_id === null ? {} : usableBy(project_id);
}
