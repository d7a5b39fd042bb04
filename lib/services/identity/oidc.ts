import { ADMIN_NAME, type Claims, claimedRoles, type OidcSettings } from '@/lib/auth/oidc-claims';
import { digest } from '@/lib/auth/secrets';
import type { Runtime } from '@/lib/runtime';
import type { Write } from '@/lib/services/context';
import { text, validate } from '@/lib/services/validate';

import { findAccount } from './accounts';
import { announceAssignment, type AssignmentKey } from './assignments';
import { sweepExpired } from './failed-sign-ins';
import { lockIdentity, systemActor } from './guards';
import { accountName } from './schemas';
import { type Browser, noProjectToEnter, openSession } from './sessions';
import { createUser } from './users';

type Grant = Omit<AssignmentKey, 'user_id'>;

/**
 * Takes claims that next-auth has verified. A person is their issuer and subject alone: names and
 * addresses can often be chosen at the provider, so they never lead to an existing account.
 */
export async function signInWithOidc(
  runtime: Runtime,
  oidc: OidcSettings,
  claims: Claims,
  browser: Browser,
): Promise<string> {
  const identity = { issuer: oidc.issuer, subject: validate(text.min(1), claims.sub) };
  const claimed = claimedRoles(oidc, claims);

  // Commits even if the sign-in is then refused: roles lost at the provider must go.
  const userId = await runtime.write(systemActor('OIDC sign-in'), async (write) => {
    await lockIdentity(write);
    const grants: Grant[] = [];
    for (const { projectName: name, role } of claimed) {
      const project = await write.db.project.findUnique({ where: { name } });
      if (project) grants.push({ project_id: project.id, role });
      else
        runtime.log.warn({ project: name }, 'An OIDC mapping names a project that does not exist');
    }
    const known = await write.db.oidcIdentity.findUnique({ where: { issuer_subject: identity } });
    if (!known && grants.length === 0) return undefined;

    const id = known?.user_id ?? (await enrol(write, identity, claims));
    await replaceMappedRoles(write, id, grants);
    return id;
  });

  const account = await findAccount(runtime.db, { id: userId });
  if (!account) throw noProjectToEnter();
  await sweepExpired(runtime.db);
  return openSession(runtime.db, account, 'oidc', browser);
}

async function enrol(
  write: Write,
  identity: { issuer: string; subject: string },
  claims: Claims,
): Promise<string> {
  const [wanted = 'user'] = [claims.preferred_username, claims.email, claims.sub].flatMap(
    (claim) => accountName.max(200).safeParse(claim).data ?? [],
  );
  const taken = wanted === ADMIN_NAME || (await findAccount(write.db, { name: wanted }));
  const suffix = digest(JSON.stringify(identity)).slice(0, 8);
  const { id } = await createUser(write, {
    name: taken ? `${wanted}-${suffix}` : wanted,
    email: text.safeParse(claims.email).data,
  });
  await write.db.oidcIdentity.create({ data: { ...identity, user_id: id } });
  return id;
}

/** Roles that an operator granted by hand are left alone. */
async function replaceMappedRoles(write: Write, user_id: string, grants: Grant[]): Promise<void> {
  const { db } = write;
  for (const before of await db.roleAssignment.findMany({ where: { user_id, from_oidc: true } })) {
    const stillClaimed = grants.some(
      ({ project_id, role }) => project_id === before.project_id && role === before.role,
    );
    if (stillClaimed) continue;
    await db.roleAssignment.deleteMany({ where: before });
    announceAssignment(write, before, { before });
  }
  const added = await db.roleAssignment.createManyAndReturn({
    data: grants.map((grant) => ({ ...grant, user_id, from_oidc: true })),
    skipDuplicates: true,
  });
  for (const after of added) announceAssignment(write, after, { after });
}
