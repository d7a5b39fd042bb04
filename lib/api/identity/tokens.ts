import { z } from 'zod';

import type { PublicCall, Route } from '@/lib/api/route';
import { impliedRoles } from '@/lib/auth/roles';
import { issueToken } from '@/lib/identity/issue-token';
import { DEFAULT_DOMAIN, tokenRequest } from '@/lib/identity/schemas';
import {
  findToken,
  inspectToken,
  listTokenProjects,
  revokeToken,
  type Token,
} from '@/lib/identity/tokens';
import { ServiceError } from '@/lib/model/errors';
import { noteActor } from '@/lib/runtime';

import { catalog, serviceReply } from './discovery';
import { projectReply, showProject } from './projects';
import { keystoneTime, listOf, listReply, named, namedInDomain, unwrap } from './wire';

const tag = 'Identity: tokens';
const path = '/v3/auth/tokens';
const query = { nocatalog: 'Leave the catalog out.' };

const tokenReply = z.object({
  token: z.object({
    methods: z.array(z.string()),
    user: namedInDomain.extend({ password_expires_at: z.null() }),
    audit_ids: z.array(z.string()),
    issued_at: z.string(),
    expires_at: z.string(),
    project: namedInDomain.optional(),
    is_domain: z.literal(false).optional(),
    roles: z.array(named).optional(),
    catalog: z.array(serviceReply).optional(),
    application_credential: named.extend({ restricted: z.literal(true) }).optional(),
  }),
});

function showToken(call: PublicCall, token: Token): z.output<typeof tokenReply> {
  const { account, actor, credential } = token;
  const domain = DEFAULT_DOMAIN;
  return {
    token: {
      methods: token.methods,
      user: { id: account.id, name: account.name, domain, password_expires_at: null },
      audit_ids: [token.hash.slice(0, 22)],
      issued_at: keystoneTime(token.issuedAt),
      expires_at: keystoneTime(token.expiresAt),
      ...(actor && {
        project: { id: actor.projectId, name: actor.projectName, domain },
        is_domain: false,
        roles: impliedRoles(actor.role).map((role) => ({ id: role, name: role })),
        catalog: call.query.has('nocatalog') ? undefined : catalog(call),
      }),
      application_credential: credential && { ...credential, restricted: true },
    },
  };
}

function tokenHeaders(secret: string): HeadersInit {
  return { 'X-Subject-Token': secret, 'Cache-Control': 'no-store' };
}

/** The router admits only tokens with a project; these routes serve unscoped ones as well. */
async function callerToken({ runtime, request }: PublicCall): Promise<Token> {
  const token = await findToken(runtime.db, request.headers.get('x-auth-token'));
  if (!token) throw new ServiceError('Unauthorized', 'Send a valid token in X-Auth-Token.');
  noteActor(runtime, token.actor);
  return token;
}

function subjectSecret({ request }: PublicCall): string {
  const secret = request.headers.get('x-subject-token');
  if (!secret) throw new ServiceError('HTTPBadRequest', 'Name the token in X-Subject-Token.');
  return secret;
}

export const tokenRoutes: Route[] = [
  {
    method: 'POST',
    path,
    tag,
    summary: 'Sign in with a password, a token or an application credential',
    status: 201,
    isPublic: true,
    query,
    body: z.object({ auth: tokenRequest }),
    reply: tokenReply,
    async handle(call: PublicCall): Promise<object> {
      const auth = await unwrap(call, 'auth');
      const { secret, token } = await issueToken(call.runtime, auth, call.clientAddress);
      noteActor(call.runtime, token.actor);
      return Response.json(showToken(call, token), { status: 201, headers: tokenHeaders(secret) });
    },
  },
  {
    method: 'GET',
    path,
    tag,
    summary: 'Validate the token in X-Subject-Token. Needs a token, which may be unscoped',
    status: 200,
    isPublic: true,
    query,
    reply: tokenReply,
    async handle(call: PublicCall): Promise<object> {
      const caller = await callerToken(call);
      const secret = subjectSecret(call);
      const token = await inspectToken(call.runtime.db, caller, secret);
      return Response.json(showToken(call, token), { headers: tokenHeaders(secret) });
    },
  },
  {
    method: 'DELETE',
    path,
    tag,
    summary: 'Revoke the token in X-Subject-Token. Needs a token, which may be unscoped',
    status: 204,
    isPublic: true,
    async handle(call: PublicCall): Promise<void> {
      await revokeToken(call.runtime.db, await callerToken(call), subjectSecret(call));
    },
  },
  {
    method: 'GET',
    path: '/v3/auth/projects',
    tag,
    summary: 'List the projects open to the caller. Needs a token, which may be unscoped',
    status: 200,
    isPublic: true,
    reply: listOf('projects', projectReply),
    async handle(call: PublicCall): Promise<object> {
      const projects = await listTokenProjects(call.runtime.db, await callerToken(call));
      return listReply(
        call,
        'projects',
        projects.map((project) => showProject(call, project)),
      );
    },
  },
];
