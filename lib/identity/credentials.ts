import { randomUUID } from 'node:crypto';

import { hashPassword } from '@/lib/auth/passwords';
import { type Actor, isOperator, type Role } from '@/lib/auth/permissions';
import { impliedRoles, strongestRole } from '@/lib/auth/roles';
import { newSecret } from '@/lib/auth/secrets';
import type { Prisma } from '@/lib/db/database';
import type { Read, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { checkLimit, validate } from '@/lib/model/validate';
import type { Store } from '@/lib/write/types';

import { lockIdentity, requirePerson, requireSelfOrOperator } from './guards';
import { getProject } from './projects';
import { credentialInput } from './schemas';
import { getUser } from './users';

const CREDENTIALS_PER_USER = 100;

export interface Credential {
  id: string;
  name: string;
  description: string;
  user_id: string;
  user_name: string;
  project_id: string;
  project_name: string;
  role: Role;
  created_at: string;
  expires_at: string | null;
  expired: boolean;
  last_used_at: string | null;
}

export type NewCredential = Credential & { secret: string };

const include = { user: { select: { name: true } }, project: { select: { name: true } } } as const;

function toCredential(
  row: Prisma.ApplicationCredentialGetPayload<{ include: typeof include }>,
): Credential {
  const { id, name, description, user_id, project_id, role } = row;
  return {
    id,
    name,
    description,
    user_id,
    user_name: row.user.name,
    project_id,
    project_name: row.project.name,
    role,
    created_at: row.created_at.toISOString(),
    expires_at: row.expires_at?.toISOString() ?? null,
    expired: hasExpired(row),
    last_used_at: row.last_used_at?.toISOString() ?? null,
  };
}

export function hasExpired({ expires_at }: { expires_at: Date | null }): boolean {
  return expires_at !== null && expires_at <= new Date();
}

/** Without `user_id` it lists everyone's, which takes an operator. */
export async function listCredentials(
  { db, actor }: Read,
  filter: { user_id?: string; id?: string; name?: string } = {},
): Promise<Credential[]> {
  requireSelfOrOperator(actor, filter.user_id ?? '');
  const confined = actor.credentialId !== undefined && !isOperator(actor);
  const rows = await db.applicationCredential.findMany({
    where: { ...filter, project_id: confined ? actor.projectId : undefined },
    include,
    orderBy: [{ user: { name: 'asc' } }, { name: 'asc' }],
  });
  return rows.map(toCredential);
}

export async function getCredential(read: Read, userId: string, id: string): Promise<Credential> {
  const [credential] = await listCredentials(read, { user_id: userId, id });
  if (credential) return credential;
  throw new ServiceError('HTTPNotFound', `Could not find application credential: ${id}.`);
}

/** For the actor, in their current project. Opens its own transaction, after hashing. */
export async function createCredential(
  store: Store,
  actor: Actor,
  input: unknown,
): Promise<NewCredential> {
  requirePerson(actor, 'create application credentials');
  const { name, description, expires_at, roles, ...fields } = validate(credentialInput, input);
  const role =
    strongestRole((roles ?? []).flatMap((each) => each.id ?? each.name ?? [])) ?? actor.role;
  if (!impliedRoles(actor.role).includes(role)) {
    const message = `You do not hold the ${role} role in ${actor.projectName}.`;
    throw fieldError('PolicyNotAuthorized', 'roles', message);
  }
  const secret = fields.secret ?? newSecret();
  const secret_hash = await hashPassword(secret);

  return store.write(actor, async (write) => {
    await lockIdentity(write);
    const { id: user_id } = await getUser(write, actor.userId);
    const { id: project_id } = await getProject(write, actor.projectId);
    const others = await listCredentials(write, { user_id });
    checkLimit('name', others.length + 1, CREDENTIALS_PER_USER, 'application credentials a user');
    if (others.some((other) => other.name === name)) {
      throw fieldError('Conflict', 'name', `You already have a credential named ${name}.`);
    }

    const id = randomUUID();
    const data = { id, user_id, project_id, name, description, role, expires_at, secret_hash };
    const after = toCredential(await write.db.applicationCredential.create({ data, include }));
    write.announce({ kind: 'application_credential', id, projectId: project_id, after });
    return { ...after, secret };
  });
}

/** Its tokens go with it. */
export async function deleteCredential(write: Write, userId: string, id: string): Promise<void> {
  requireSelfOrOperator(write.actor, userId);
  requirePerson(write.actor, 'delete application credentials');
  await lockIdentity(write);
  const before = await getCredential(write, userId, id);
  await write.db.applicationCredential.delete({ where: { id } });
  write.announce({ kind: 'application_credential', id, projectId: before.project_id, before });
}
