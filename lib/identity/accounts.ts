import { passwordMatches } from '@/lib/auth/passwords';
import type { Actor, Role } from '@/lib/auth/permissions';
import { type Assignment, roleIn } from '@/lib/auth/roles';
import type { Db, Prisma } from '@/lib/db/database';
import { ServiceError } from '@/lib/model/errors';

import type { SignInContext } from './context';
import { limitFailures } from './failed-sign-ins';
import { DEFAULT_DOMAIN, type Reference } from './schemas';

export const withRoles = {
  include: { assignments: { include: { project: true }, orderBy: { project: { name: 'asc' } } } },
} as const;

/** A user with all that decides what they may do. It never leaves the identity services. */
export type Account = Prisma.UserGetPayload<typeof withRoles>;
export type ProjectRow = Account['assignments'][number]['project'];

/** As much of an account as a token's check reads. */
export interface Holder extends Pick<
  Account,
  'id' | 'name' | 'enabled' | 'sign_in_epoch' | 'default_project_id'
> {
  assignments: readonly Assignment[];
}

/** Undefined when the reference can match nothing. */
export function uniqueKey({
  id,
  name,
  domain,
}: Reference): { id: string } | { name: string } | undefined {
  if (id) return { id };
  const inDefaultDomain =
    (domain?.id ?? DEFAULT_DOMAIN.id) === DEFAULT_DOMAIN.id &&
    (domain?.name ?? DEFAULT_DOMAIN.name).toLowerCase() === DEFAULT_DOMAIN.id;
  return name && inDefaultDomain ? { name } : undefined;
}

export async function findAccount(db: Db, reference: Reference): Promise<Account | undefined> {
  const where = uniqueKey(reference);
  return (where && (await db.user.findUnique({ where, ...withRoles }))) ?? undefined;
}

/** An unknown user, a disabled one and a wrong password cost the same and read the same. */
export async function checkPassword(
  context: SignInContext,
  user: Reference & { password: string },
  address: string,
): Promise<Account> {
  const account = await findAccount(context.db, user);
  // Attempts by id and by name share one count.
  const attempt = { account: `user:${account?.name ?? (user.id || user.name)}`, address };
  const passed = await limitFailures(context, attempt, async () => {
    const matches = await passwordMatches(user.password, account?.password_hash);
    return matches && account?.enabled === true;
  });
  if (!passed || !account) {
    throw new ServiceError('Unauthorized', 'The user name or the password is wrong.');
  }
  return account;
}

/** Whether a token or session is still good, leaving its project aside. */
export function isLive(proof: { user: Holder; sign_in_epoch: number; expires_at: Date }): boolean {
  const { user, sign_in_epoch, expires_at } = proof;
  return user.enabled && user.sign_in_epoch === sign_in_epoch && expires_at > new Date();
}

export function actorIn(
  account: Holder,
  project: Pick<ProjectRow, 'id' | 'name' | 'enabled'> | null | undefined,
): Actor | undefined {
  const role: Role | undefined = project ? roleIn(project, account.assignments) : undefined;
  if (!project || !role) return undefined;
  return {
    userId: account.id,
    userName: account.name,
    projectId: project.id,
    projectName: project.name,
    role,
  };
}

/** The user's default project if they can enter it, or else the first that they can. */
export async function homeProject(db: Db, account: Account): Promise<ProjectRow | undefined> {
  const { default_project_id: id, assignments } = account;
  const preferred = id ? await db.project.findUnique({ where: { id } }) : null;
  if (preferred && roleIn(preferred, assignments)) return preferred;
  return assignments.find(({ project }) => project.enabled)?.project;
}

export async function recordSignIn(db: Db, { id }: Account): Promise<void> {
  await db.user.updateMany({ where: { id }, data: { last_sign_in_at: new Date() } });
}

/** The user, project or credential may be deleted between checking a secret and storing its proof. */
export function refuseIfDeleted(error: unknown): never {
  const brokeForeignKey = error instanceof Error && 'code' in error && error.code === 'P2003';
  throw brokeForeignKey ? new ServiceError('Unauthorized', 'This access was just removed.') : error;
}
