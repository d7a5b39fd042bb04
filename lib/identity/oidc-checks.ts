import { claimedRoles, type OidcSettings } from '@/lib/auth/oidc-claims';
import type { OidcClient } from '@/lib/auth/oidc-client';
import { openToken, sealToken } from '@/lib/auth/sealed-token';
import type { Db } from '@/lib/db/database';
import { kysely } from '@/lib/db/query';
import type { Write } from '@/lib/model/context';

import type { SignInContext } from './context';
import { endSignIns } from './end-sign-ins';
import { lockIdentity, systemActor } from './guards';
import { findGrants, replaceMappedRoles } from './mapped-roles';
import { getUser } from './users';

const MINUTE_MS = 60_000;
/** Often enough to keep alive a token that ends after 30 idle minutes, as Keycloak's do. */
const CHECK_EVERY_MS = 15 * MINUTE_MS;
/** Far longer than a check can take, so that no two servers ever spend the same token. */
const RETRY_MS = 5 * MINUTE_MS;
const LAPSE_DAYS = 30;

export type CheckContext = Pick<SignInContext, 'db' | 'write' | 'log'>;

export interface DueCheck {
  user_id: string;
  subject: string;
  refresh_token: string;
  groups_seen_at: Date;
}

const fromNow = (ms: number): Date => new Date(Date.now() + ms);

/** The columns that store a refresh token, and have it used in time. */
export function refreshColumns(
  oidc: OidcSettings,
  userId: string,
  token: string,
): { refresh_token: string; next_check_at: Date } {
  return {
    refresh_token: sealToken(token, { secret: oidc.clientSecret, owner: userId }),
    next_check_at: fromNow(CHECK_EVERY_MS),
  };
}

export async function isCheckDue(db: Db, issuer: string): Promise<boolean> {
  const where = { issuer, next_check_at: { lte: new Date() } };
  return (await db.oidcIdentity.count({ where })) > 0;
}

/** Takes one person from every other server. Unless the check succeeds, it is soon due again. */
export async function claimCheck(
  db: Db,
  issuer: string,
  dueBy: Date,
): Promise<DueCheck | undefined> {
  const query = kysely(db);
  const due = query
    .selectFrom('oidc_identities')
    .select('user_id')
    .where('issuer', '=', issuer)
    .where('next_check_at', '<=', dueBy)
    .orderBy('next_check_at')
    .limit(1)
    .forUpdate()
    .skipLocked();
  return query
    .updateTable('oidc_identities')
    .set({ next_check_at: fromNow(RETRY_MS) })
    .where('user_id', '=', due)
    .returning(['user_id', 'subject', 'refresh_token', 'groups_seen_at'])
    .$narrowType<{ refresh_token: string }>()
    .executeTakeFirst();
}

/** Asks the provider about one person, and follows its answer. Rejects if there is none. */
export async function checkWithProvider(
  context: CheckContext,
  client: OidcClient,
  { user_id, subject, refresh_token: spent, groups_seen_at }: DueCheck,
): Promise<void> {
  const { db, log } = context;
  const oidc = client.settings;
  const token = openToken(spent, { secret: oidc.clientSecret, owner: user_id });
  if (token === undefined) {
    throw new Error('The refresh token is from before a change of the client secret');
  }

  /** Does nothing if a sign-in has brought a newer answer meanwhile. */
  const follow = (
    refresh_token: string,
    work: (write: Write, mappedRoles: string[]) => Promise<void>,
  ): Promise<void> =>
    context.write(systemActor('OIDC check'), async (write) => {
      await lockIdentity(write);
      const where = { user_id, refresh_token, groups_seen_at };
      const identity = await write.db.oidcIdentity.findFirst({ where });
      if (identity) await work(write, identity.mapped_roles);
    });

  const answer = await client.refresh(token);
  if (answer === 'refused') return follow(spent, (write) => suspend(write, user_id));

  // Before anything else can fail: the provider may never take the former token again.
  const { refresh_token, next_check_at } = refreshColumns(oidc, user_id, answer.refreshToken);
  const where = { user_id, refresh_token: spent };
  await db.oidcIdentity.updateMany({ where, data: { refresh_token } });

  const { accessToken, idClaims } = answer;
  if ((idClaims.sub ?? subject) !== subject) throw new Error('The ID token is for someone else');
  const claimed =
    claimedRoles(oidc, idClaims) ?? claimedRoles(oidc, await client.userInfo(accessToken, subject));
  await follow(refresh_token, async (write, earlier) => {
    const data = { next_check_at, groups_seen_at: claimed && new Date() };
    await write.db.oidcIdentity.update({ where: { user_id }, data });
    if (!claimed) return;
    await replaceMappedRoles(write, user_id, await findGrants(write, claimed, log), earlier);
  });
}

/** A token that merely expired is refused in the same words, so a sign-in lifts this. */
async function suspend(write: Write, id: string): Promise<void> {
  const before = await getUser(write, id);
  const data = { refused: true, refresh_token: null, next_check_at: null };
  await write.db.oidcIdentity.update({ where: { user_id: id }, data });
  await replaceMappedRoles(write, id, []);
  await endSignIns(write, id);
  write.announce({ kind: 'user', id, projectId: null, before, after: await getUser(write, id) });
}

/** Removes the mapped roles of those whose groups the provider has not told for too long. */
export async function lapseMappedRoles({ db, write }: CheckContext): Promise<void> {
  const where = {
    groups_seen_at: { lte: fromNow(-LAPSE_DAYS * 24 * 60 * MINUTE_MS) },
    user: { assignments: { some: { from_oidc: true } } },
  };
  for (const { user_id } of await db.oidcIdentity.findMany({ where, select: { user_id: true } })) {
    await write(systemActor('OIDC lapse'), async (write) => {
      await lockIdentity(write);
      const isStillDue = await write.db.oidcIdentity.count({ where: { ...where, user_id } });
      if (isStillDue) await replaceMappedRoles(write, user_id, []);
    });
  }
}
