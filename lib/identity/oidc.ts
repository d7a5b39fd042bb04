import { ADMIN_NAME, type Claims, claimedRoles, type OidcSettings } from '@/lib/auth/oidc-claims';
import { digest } from '@/lib/auth/secrets';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { text, validate } from '@/lib/model/validate';

import { findAccount } from './accounts';
import type { SignInContext } from './context';
import { sweepExpired } from './failed-sign-ins';
import { lockIdentity, systemActor } from './guards';
import { findGrants, replaceMappedRoles } from './mapped-roles';
import { refreshColumns } from './oidc-checks';
import { accountName } from './schemas';
import { type Browser, noProjectToEnter, openSession } from './sessions';
import { createUser, getUser } from './users';

/**
 * Takes claims that next-auth has verified. A person is their issuer and subject alone: names and
 * addresses can often be chosen at the provider, so they never lead to an existing account.
 */
export async function signInWithOidc(
  context: SignInContext,
  oidc: OidcSettings,
  { claims, refreshToken }: { claims: Claims; refreshToken?: string },
  browser: Browser,
): Promise<string> {
  const { db, log } = context;
  const identity = { issuer: oidc.issuer, subject: validate(text.min(1), claims.sub) };
  const claimed = claimedRoles(oidc, claims);
  if (!claimed) log.warn({ claim: oidc.groupsClaim }, 'An OIDC sign-in came with no groups claim');

  // Commits even if the sign-in is then refused: roles lost at the provider must go.
  const userId = await context.write(systemActor('OIDC sign-in'), async (write) => {
    await lockIdentity(write);
    const grants = await findGrants(write, claimed ?? [], log);
    const known = await write.db.oidcIdentity.findUnique({ where: { issuer_subject: identity } });
    if (!known && grants.length === 0) return undefined;

    const id = known?.user_id ?? (await enrol(write, identity, claims));
    if (known?.refused) await liftRefusal(write, id);
    // Some providers give a refresh token only the first time, so an earlier one stays.
    const data = {
      ...(refreshToken && refreshColumns(oidc, id, refreshToken)),
      groups_seen_at: claimed && new Date(),
    };
    await write.db.oidcIdentity.update({ where: { user_id: id }, data });
    if (claimed) await replaceMappedRoles(write, id, grants);
    return id;
  });

  const account = await findAccount(db, { id: userId });
  if (!account) throw noProjectToEnter();
  // Some providers leave the claim out for a person in no group. The roles stay, but open no session.
  if (!claimed && account.assignments.some(({ from_oidc }) => from_oidc)) {
    throw new ServiceError('Conflict', 'The provider did not say which groups this person is in.');
  }
  await sweepExpired(db);
  return openSession(db, account, 'oidc', browser);
}

async function liftRefusal(write: Write, id: string): Promise<void> {
  const before = await getUser(write, id);
  await write.db.oidcIdentity.update({ where: { user_id: id }, data: { refused: false } });
  write.announce({ kind: 'user', id, projectId: null, before, after: await getUser(write, id) });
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
