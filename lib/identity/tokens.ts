import { type Actor, isOperator } from '@/lib/auth/permissions';
import { weakerRole } from '@/lib/auth/roles';
import { digest } from '@/lib/auth/secrets';
import type { Db } from '@/lib/db/database';
import { ServiceError } from '@/lib/model/errors';

import { actorIn, type Holder, isLive } from './accounts';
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

const WITH_HOLDER = {
  user: {
    select: {
      id: true,
      name: true,
      enabled: true,
      sign_in_epoch: true,
      default_project_id: true,
      assignments: { select: { role: true, project: { select: { id: true, enabled: true } } } },
    },
  },
  project: { select: { id: true, name: true, enabled: true } },
  credential: { select: { id: true, name: true, role: true } },
} as const;

/** One query and no cache: whatever changed a moment ago decides this request. */
export async function findToken(db: Db, secret: string | null): Promise<Token | undefined> {
  if (!secret) return undefined;
  const row = await db.token.findFirst({ where: { hash: digest(secret) }, include: WITH_HOLDER });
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
