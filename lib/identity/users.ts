import { randomUUID } from 'node:crypto';

import { hashPassword } from '@/lib/auth/passwords';
import type { Actor } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import type { Read, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { validate } from '@/lib/model/validate';

import { endSignIns } from './end-sign-ins';
import {
  beginOperatorChange,
  requireAnOperatorLeft,
  requireOperator,
  requirePerson,
  requireSelfOrOperator,
} from './guards';
import { userChanges, userInput } from './schemas';

export interface User {
  id: string;
  name: string;
  description: string;
  email: string;
  enabled: boolean;
  default_project_id: string | null;
  signs_in_with: 'password' | 'oidc' | null;
  last_sign_in_at: string | null;
  /** Their OIDC provider has refused them. Nothing of theirs works until they sign in again. */
  refused_by_provider: boolean;
}

/** Validated, with the password already hashed: hashing is too slow for a transaction. */
export interface UserChanges {
  name?: string;
  description?: string;
  email?: string;
  enabled?: boolean;
  default_project_id?: string | null;
  password_hash?: string | null;
}

export type NewUser = UserChanges & { name: string };

const include = { oidc_identity: true } as const;

function toUser(row: Prisma.UserGetPayload<{ include: typeof include }>): User {
  const { id, name, description, email, enabled, default_project_id } = row;
  const localMethod = row.password_hash ? 'password' : null;
  return {
    id,
    name,
    description,
    email,
    enabled,
    default_project_id,
    signs_in_with: row.oidc_identity ? 'oidc' : localMethod,
    last_sign_in_at: row.last_sign_in_at?.toISOString() ?? null,
    refused_by_provider: row.oidc_identity?.refused ?? false,
  };
}

export async function listUsers(
  { db, actor }: Read,
  filter: { name?: string; enabled?: boolean } = {},
): Promise<User[]> {
  requireOperator(actor);
  const rows = await db.user.findMany({ where: filter, include, orderBy: { name: 'asc' } });
  return rows.map(toUser);
}

export async function getUser({ db, actor }: Read, id: string): Promise<User> {
  requireSelfOrOperator(actor, id);
  const row = await db.user.findUnique({ where: { id }, include });
  if (!row) throw new ServiceError('HTTPNotFound', `Could not find user: ${id}.`);
  return toUser(row);
}

/** Call before the transaction, and hand the result to `createUser`. */
export async function prepareUser(actor: Actor, input: unknown): Promise<NewUser> {
  requireOperator(actor);
  const { name } = validate(userInput, input);
  return { ...(await prepareUserChanges(actor, input)), name };
}

/** Call before the transaction, and hand the result to `updateUser`. */
export async function prepareUserChanges(actor: Actor, input: unknown): Promise<UserChanges> {
  requireOperator(actor);
  const { password, ...fields } = validate(userChanges, input);
  const { name, description, email, enabled, project_id, default_project_id = project_id } = fields;
  const password_hash = password && (await hashPassword(password));
  return { name, description, email, enabled, default_project_id, password_hash };
}

export async function createUser(write: Write, user: NewUser): Promise<User> {
  await beginOperatorChange(write);
  await checkReferences(write, user);
  const id = randomUUID();
  const after = toUser(await write.db.user.create({ data: { ...user, id }, include }));
  write.announce({ kind: 'user', id, projectId: null, after });
  return after;
}

export async function updateUser(write: Write, id: string, changes: UserChanges): Promise<User> {
  await beginOperatorChange(write);
  const before = await getUser(write, id);
  const password_changed = changes.password_hash !== undefined;
  if (password_changed && id === write.actor.userId) {
    requirePerson(write.actor, "change its owner's password");
  }
  if (changes.password_hash && before.signs_in_with === 'oidc') {
    const message = `${before.name} signs in through OIDC, and cannot have a password.`;
    throw fieldError('Conflict', 'password', message);
  }
  await checkReferences(write, changes, id);

  const after = toUser(await write.db.user.update({ where: { id }, data: changes, include }));
  if (!after.enabled) await requireAnOperatorLeft(write);
  if (!after.enabled || password_changed) await endSignIns(write, id, write.actor.sessionId);
  write.announce({
    kind: 'user',
    id,
    projectId: null,
    before,
    after: { ...after, password_changed },
  });
  return after;
}

export async function deleteUser(write: Write, id: string): Promise<void> {
  await beginOperatorChange(write);
  const before = await getUser(write, id);
  await write.db.user.delete({ where: { id } });
  await requireAnOperatorLeft(write);
  write.announce({ kind: 'user', id, projectId: null, before });
}

async function checkReferences({ db }: Read, changes: UserChanges, ownId?: string): Promise<void> {
  const { name, default_project_id: projectId } = changes;
  const namesake = name && (await db.user.findUnique({ where: { name } }));
  if (namesake && namesake.id !== ownId) {
    throw fieldError('Conflict', 'name', `A user named ${name} already exists.`);
  }
  if (projectId != null && !(await db.project.findUnique({ where: { id: projectId } }))) {
    const message = `Could not find project: ${projectId}.`;
    throw fieldError('ProjectNotFound', 'default_project_id', message);
  }
}
