import { isOperator, type Role } from '@/lib/auth/permissions';
import type { Read, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { validate } from '@/lib/model/validate';

import { endSignInsWithoutRole } from './end-sign-ins';
import { beginOperatorChange, requireAnOperatorLeft, requireSelfOrOperator } from './guards';
import { getProject } from './projects';
import { assignmentInput } from './schemas';
import { getUser } from './users';

export interface AssignmentKey {
  user_id: string;
  project_id: string;
  role: Role;
}

export interface RoleAssignment extends AssignmentKey {
  id: string;
  user: { name: string; enabled: boolean };
  project: { name: string; enabled: boolean };
  from_oidc: boolean;
}

/** Others than operators must ask for their own. */
export async function listAssignments(
  { db, actor }: Read,
  filter: Partial<AssignmentKey> = {},
): Promise<RoleAssignment[]> {
  requireSelfOrOperator(actor, filter.user_id ?? '');
  const confined = actor.credentialId !== undefined && !isOperator(actor);
  const brief = { select: { name: true, enabled: true } };
  const rows = await db.roleAssignment.findMany({
    where: { AND: [filter, confined ? { project_id: actor.projectId } : {}] },
    include: { user: brief, project: brief },
    orderBy: [{ project: { name: 'asc' } }, { user: { name: 'asc' } }, { role: 'asc' }],
  });
  return rows.map((row) => ({ ...row, id: idOf(row) }));
}

/** Granting a role that came from OIDC claims makes it stay when the claims change. */
export async function grantRole(write: Write, input: unknown): Promise<void> {
  const key = await beginAssignmentChange(write, input);
  const where = { user_id_project_id_role: key };
  const before = await write.db.roleAssignment.findUnique({ where });
  if (before && !before.from_oidc) return;
  const after = await write.db.roleAssignment.upsert({
    where,
    create: key,
    update: { from_oidc: false },
  });
  announceAssignment(write, key, { before: before ?? undefined, after });
}

export async function revokeRole(write: Write, input: unknown): Promise<void> {
  const key = await beginAssignmentChange(write, input);
  const { count } = await write.db.roleAssignment.deleteMany({ where: key });
  if (count === 0) throw assignmentNotFound();
  await requireAnOperatorLeft(write);
  await endSignInsWithoutRole(write, [key.user_id]);
  announceAssignment(write, key, { before: key });
}

export function assignmentNotFound(): ServiceError {
  return new ServiceError('HTTPNotFound', 'The user does not hold that role in that project.');
}

export function announceAssignment(
  write: Write,
  key: AssignmentKey,
  states: { before?: object; after?: object },
): void {
  write.announce({ kind: 'role_assignment', id: idOf(key), projectId: key.project_id, ...states });
}

function idOf({ project_id, user_id, role }: AssignmentKey): string {
  return `${project_id}/${user_id}/${role}`;
}

async function beginAssignmentChange(write: Write, input: unknown): Promise<AssignmentKey> {
  await beginOperatorChange(write);
  const key = validate(assignmentInput, input);
  await getProject(write, key.project_id);
  await getUser(write, key.user_id);
  return key;
}
