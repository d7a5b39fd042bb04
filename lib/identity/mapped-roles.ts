import type { Logger } from 'pino';

import type { ClaimedRole } from '@/lib/auth/oidc-claims';
import type { Write } from '@/lib/model/context';

import { announceAssignment, type AssignmentKey } from './assignments';
import { endSignInsWithoutRole } from './end-sign-ins';

export type Grant = Omit<AssignmentKey, 'user_id'>;

const keyOf = ({ project_id, role }: Grant): string => `${project_id}/${role}`;

export async function findGrants(
  { db }: Write,
  claimed: readonly ClaimedRole[],
  log: Logger,
): Promise<Grant[]> {
  const grants: Grant[] = [];
  for (const { projectName: name, role } of claimed) {
    const project = await db.project.findUnique({ where: { name } });
    if (project) grants.push({ project_id: project.id, role });
    else log.warn({ project: name }, 'An OIDC mapping names a project that does not exist');
  }
  return grants;
}

/**
 * Leaves roles granted by hand alone. Grants listed in `earlier` are not made again, so that a role
 * which an operator has removed stays away until its holder signs in.
 */
export async function replaceMappedRoles(
  write: Write,
  user_id: string,
  grants: readonly Grant[],
  earlier: readonly string[] = [],
): Promise<void> {
  const { db } = write;
  const mapped_roles = grants.map(keyOf);
  const held = await db.roleAssignment.findMany({ where: { user_id, from_oidc: true } });
  const lost = held.filter((each) => !mapped_roles.includes(keyOf(each)));
  for (const before of lost) {
    await db.roleAssignment.deleteMany({ where: before });
    announceAssignment(write, before, { before });
  }
  const added = await db.roleAssignment.createManyAndReturn({
    data: grants
      .filter((grant) => !earlier.includes(keyOf(grant)))
      .map((grant) => ({ ...grant, user_id, from_oidc: true })),
    skipDuplicates: true,
  });
  for (const after of added) announceAssignment(write, after, { after });
  await db.oidcIdentity.update({ where: { user_id }, data: { mapped_roles } });
  if (lost.length > 0) await endSignInsWithoutRole(write, [user_id]);
}
