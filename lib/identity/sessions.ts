import { randomUUID } from 'node:crypto';

import { digest, newSecret } from '@/lib/auth/secrets';
import type { Db } from '@/lib/db/database';
import type { Read, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { text, validate } from '@/lib/model/validate';

import {
  type Account,
  actorIn,
  checkPassword,
  findAccount,
  homeProject,
  isLive,
  recordSignIn,
  refuseIfDeleted,
  withRoles,
} from './accounts';
import type { SignInContext } from './context';
import { passwordSignIn } from './schemas';

export const SESSION_LIFETIME_SECONDS = 12 * 60 * 60;

export interface Browser {
  address: string;
  userAgent: string;
}

export interface Session {
  id: string;
  method: string;
  address: string;
  user_agent: string;
  created_at: string;
  expires_at: string;
  current: boolean;
}

export interface LiveSession {
  id: string;
  user: Account;
  /** Where a link that names no project opens: the one last chosen, or else the user's home. */
  startProjectId: string;
}

/** Each way of signing in gives the new session's secret. */
export async function signInWithPassword(
  context: SignInContext,
  input: unknown,
  browser: Browser,
): Promise<string> {
  const account = await checkPassword(context, validate(passwordSignIn, input), browser.address);
  return openSession(context.db, account, 'password', browser);
}

export async function signInAsDemoAccount(
  { db, settings }: SignInContext,
  userName: unknown,
  browser: Browser,
): Promise<string> {
  const offered = settings.demo?.accounts.find((each) => each.userName === userName);
  const account = offered && (await findAccount(db, { name: offered.userName }));
  if (!account) throw new ServiceError('Unauthorized', 'There is no such sample account.');
  return openSession(db, account, 'demo', browser);
}

export async function openSession(
  db: Db,
  account: Account,
  method: 'password' | 'oidc' | 'demo',
  browser: Browser,
): Promise<string> {
  const project = account.enabled ? await homeProject(db, account) : undefined;
  if (!project) throw noProjectToEnter();

  const secret = newSecret();
  const data = {
    id: randomUUID(),
    secret_hash: digest(secret),
    user_id: account.id,
    sign_in_epoch: account.sign_in_epoch,
    project_id: project.id,
    method,
    address: browser.address,
    user_agent: browser.userAgent.slice(0, 255),
    expires_at: new Date(Date.now() + SESSION_LIFETIME_SECONDS * 1000),
  };
  await db.browserSession.create({ data }).catch(refuseIfDeleted);
  await recordSignIn(db, account);
  return secret;
}

export function noProjectToEnter(): ServiceError {
  return new ServiceError('PolicyNotAuthorized', 'This account has no role in an enabled project.');
}

/** A session belongs to a user, not to a project: each request names its own. */
export async function findSession(db: Db, secret?: string): Promise<LiveSession | undefined> {
  if (!secret) return undefined;
  const session = await db.browserSession.findUnique({
    where: { secret_hash: digest(secret) },
    include: { user: withRoles, project: true },
  });
  if (!session || !isLive(session)) return undefined;
  const { user, project } = session;
  const start = actorIn(user, project) ? project : await homeProject(db, user);
  return start ? { id: session.id, user, startProjectId: start.id } : undefined;
}

export async function closeSession(db: Db, secret: string): Promise<void> {
  await db.browserSession.deleteMany({ where: { secret_hash: digest(secret) } });
}

export async function listMySessions({ db, actor }: Read): Promise<Session[]> {
  const rows = await db.browserSession.findMany({
    where: { user_id: actor.userId, expires_at: { gt: new Date() } },
    orderBy: { created_at: 'desc' },
  });
  return rows.map(({ id, method, address, user_agent, created_at, expires_at }) => ({
    id,
    method,
    address,
    user_agent,
    created_at: created_at.toISOString(),
    expires_at: expires_at.toISOString(),
    current: id === actor.sessionId,
  }));
}

export async function revokeMySession({ db, actor }: Write, id: unknown): Promise<void> {
  const where = { id: validate(text, id), user_id: actor.userId };
  const { count } = await db.browserSession.deleteMany({ where });
  if (count === 0) throw new ServiceError('HTTPNotFound', 'That session has already ended.');
}
