import { type Actor, isOperator, type Role } from '@/lib/auth/permissions';
import { weakerRole } from '@/lib/auth/roles';
import { digest } from '@/lib/auth/secrets';
import type { Db } from '@/lib/db/database';
import { ServiceError } from '@/lib/services/errors';

import { actorIn, type Holder, isLive, type ProjectRow } from './accounts';
import type { Project } from './projects';

export interface Token {
  hash: string;
  account: Holder;
  /** Absent from an unscoped token, which is good only for choosing a project. */
  actor?: Actor;
  credential?: { id: string; name: string };
  methods: string[];
  issuedAt: Date;
  expiresAt: Date;
}

interface TokenRow {
  hash: string;
  methods: string[];
  sign_in_epoch: number;
  issued_at: Date;
  expires_at: Date;
  user: Holder;
  project: Pick<ProjectRow, 'id' | 'name' | 'enabled'> | null;
  credential: { id: string; name: string; role: Role } | null;
}

/** One query and no cache: whatever changed a moment ago decides this request. */
export async function findToken(db: Db, secret: string | null): Promise<Token | undefined> {
  if (!secret) return undefined;
  const [row] = await db.sql<TokenRow>`
    SELECT hash, methods, t.sign_in_epoch, issued_at, expires_at,
      json_build_object(
        'id', u.id, 'name', u.name, 'enabled', u.enabled, 'sign_in_epoch', u.sign_in_epoch,
        'default_project_id', u.default_project_id,
        'assignments', ARRAY(
          SELECT json_build_object('role', role, 'project', json_build_object('id', id, 'enabled', enabled))
          FROM role_assignments JOIN projects ON id = project_id WHERE user_id = u.id
        )
      ) AS user,
      (SELECT json_build_object('id', id, 'name', name, 'enabled', enabled)
        FROM projects WHERE id = t.project_id) AS project,
      (SELECT json_build_object('id', id, 'name', name, 'role', role)
        FROM application_credentials WHERE id = t.credential_id) AS credential
    FROM tokens t JOIN users u ON u.id = t.user_id WHERE hash = ${digest(secret)}`;
  if (!row || !isLive(row)) return undefined;

  const { hash, user: account, credential, methods } = row;
  const token = { hash, account, methods, issuedAt: row.issued_at, expiresAt: row.expires_at };
  if (!row.project) return token;

  const actor = actorIn(account, row.project);
  if (!actor) return undefined;
  if (!credential) return { ...token, actor };
  return {
    ...token,
    actor: { ...actor, role: weakerRole(actor.role, credential.role), credentialId: credential.id },
    credential: { id: credential.id, name: credential.name },
  };
}

/** A user may inspect their own tokens, and an operator anyone's. */
export async function inspectToken(db: Db, caller: Token, secret: string): Promise<Token> {
  const subject = await findToken(db, secret);
  if (!subject) throw new ServiceError('HTTPNotFound', 'The token is unknown or no longer valid.');
  if (subject.account.id === caller.account.id) return subject;
  if (caller.actor && isOperator(caller.actor)) return subject;
  throw new ServiceError('PolicyNotAuthorized', "Only operators can act on another user's token.");
}

export async function revokeToken(db: Db, caller: Token, secret: string): Promise<void> {
  const { hash } = await inspectToken(db, caller, secret);
  await db.token.deleteMany({ where: { hash } });
}

/** The projects that a token can be exchanged for; for a credential's token, its one project. */
export async function listTokenProjects(db: Db, { account, actor }: Token): Promise<Project[]> {
  const projects = await db.project.findMany({
    where: { id: actor?.credentialId ? actor.projectId : undefined },
    orderBy: { name: 'asc' },
  });
  return projects.filter((project) => actorIn(account, project));
}
