import { passwordMatches } from '@/lib/auth/passwords';
import { digest, newSecret } from '@/lib/auth/secrets';
import type { Db } from '@/lib/db/database';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { validate } from '@/lib/model/validate';

import {
  actorIn,
  checkPassword,
  findAccount,
  type Holder,
  type ProjectRow,
  recordSignIn,
  refuseIfDeleted,
  uniqueKey,
  withRoles,
} from './accounts';
import type { SignInContext } from './context';
import { hasExpired } from './credentials';
import { limitFailures } from './failed-sign-ins';
import { type TokenRequest, tokenRequest } from './schemas';
import { findToken, type Token } from './tokens';

const TOKEN_LIFETIME_MS = 60 * 60 * 1000;

type Identity = TokenRequest['identity'];

/** Who the caller has shown themselves to be, and what that binds the new token to. */
interface Proof {
  account: Holder;
  methods: string[];
  notAfter?: Date | null;
  parentHash?: string;
  credential?: { id: string; project: ProjectRow };
}

export async function issueToken(
  context: SignInContext,
  input: unknown,
  address: string,
): Promise<{ secret: string; token: Token }> {
  const { db } = context;
  const { identity, scope } = validate(tokenRequest, input);
  const proof = await prove(context, identity, address);
  const project = await chooseProject(db, proof, scope);

  const secret = newSecret();
  const issued_at = new Date();
  const fullTerm = issued_at.getTime() + TOKEN_LIFETIME_MS;
  const data = {
    hash: digest(secret),
    user_id: proof.account.id,
    sign_in_epoch: proof.account.sign_in_epoch,
    project_id: project?.id,
    credential_id: proof.credential?.id,
    parent_hash: proof.parentHash,
    methods: proof.methods,
    issued_at,
    expires_at: new Date(Math.min(fullTerm, proof.notAfter?.getTime() ?? Infinity)),
  };
  await db.token.create({ data }).catch(refuseIfDeleted);

  const token = await findToken(db, secret);
  if (!token) throw noAccess();
  return { secret, token };
}

function prove(context: SignInContext, identity: Identity, address: string): Promise<Proof> {
  const [method] = identity.methods;
  if (method === 'password' && identity.password) {
    return proveByPassword(context, identity.password, address);
  }
  if (method === 'token' && identity.token) return proveByToken(context.db, identity.token.id);
  if (method === 'application_credential' && identity.application_credential) {
    return proveByCredential(context, identity.application_credential, address);
  }
  const field = `identity.${method}`;
  throw fieldError('HTTPBadRequest', field, `Invalid input for ${field}: is required.`);
}

async function proveByPassword(
  context: SignInContext,
  { user }: NonNullable<Identity['password']>,
  address: string,
): Promise<Proof> {
  const account = await checkPassword(context, user, address);
  await recordSignIn(context.db, account);
  return { account, methods: ['password'] };
}

/** The new token ends with the old one, so that exchanging never prolongs a sign-in. */
async function proveByToken(db: Db, secret: string): Promise<Proof> {
  const parent = await findToken(db, secret);
  if (!parent) throw new ServiceError('Unauthorized', 'The token is unknown or no longer valid.');
  if (parent.credential) {
    const message = "An application credential's token cannot be exchanged for another.";
    throw new ServiceError('PolicyNotAuthorized', message);
  }
  return {
    account: parent.account,
    methods: [...new Set(['token', ...parent.methods])],
    notAfter: parent.expiresAt,
    parentHash: parent.hash,
  };
}

async function proveByCredential(
  context: SignInContext,
  { id, name = '', user = {}, secret }: NonNullable<Identity['application_credential']>,
  address: string,
): Promise<Proof> {
  const { db } = context;
  const row = await db.applicationCredential.findFirst({
    where: id ? { id } : { name, user_id: (await findAccount(db, user))?.id ?? '' },
    include: { user: withRoles, project: true },
  });
  const account = `credential:${row?.id ?? (id || `${user.id || user.name}/${name}`)}`;
  const passed = await limitFailures(context, { account, address }, async () => {
    const matches = await passwordMatches(secret, row?.secret_hash);
    return matches && row !== null && row.user.enabled && !hasExpired(row);
  });
  if (!passed || !row) {
    throw new ServiceError('Unauthorized', 'The application credential is wrong or has expired.');
  }
  if (await db.oidcIdentity.count({ where: { user_id: row.user_id, refused: true } })) {
    const message =
      "The OIDC provider no longer vouches for this credential's owner. It works again once they sign in to the panel.";
    throw new ServiceError('Unauthorized', message);
  }
  await db.applicationCredential.updateMany({
    where: { id: row.id },
    data: { last_used_at: new Date() },
  });
  return {
    account: row.user,
    methods: ['application_credential'],
    notAfter: row.expires_at,
    credential: { id: row.id, project: row.project },
  };
}

/** With no scope asked for, Keystone gives the default project if it can, else no project. */
async function chooseProject(
  db: Db,
  { account, credential }: Proof,
  scope: TokenRequest['scope'],
): Promise<ProjectRow | undefined> {
  if (credential) {
    if (scope) throw new ServiceError('Unauthorized', 'An application credential takes no scope.');
    if (!actorIn(account, credential.project)) throw noAccess();
    return credential.project;
  }
  if (scope === 'unscoped') return undefined;
  if (scope && (!scope.project || Object.keys(scope).length > 1)) {
    throw new ServiceError('Unauthorized', 'A token can be scoped only to a project.');
  }

  const where = uniqueKey(scope?.project ?? { id: account.default_project_id ?? undefined });
  const project = where && (await db.project.findUnique({ where }));
  if (project && actorIn(account, project)) return project;
  if (scope) throw noAccess();
  return undefined;
}

function noAccess(): ServiceError {
  return new ServiceError(
    'Unauthorized',
    'The user has no role in an enabled project by that name or id.',
  );
}
