import { z } from 'zod';

import type { Call, PublicCall, Route } from '@/lib/api/route';
import { impliedRoles } from '@/lib/auth/roles';
import {
  createCredential,
  type Credential,
  deleteCredential,
  getCredential,
  listCredentials,
} from '@/lib/identity';
import { credentialInput } from '@/lib/identity/schemas';
import { ServiceError } from '@/lib/model/errors';

import {
  keystoneTime,
  linksTo,
  listOf,
  listReply,
  NAME_QUERY,
  named,
  pathText,
  queryText,
  selfLink,
  unwrap,
} from './wire';

const tag = 'Identity: application credentials';
const path = '/v3/users/:user_id/application_credentials';

const credentialReply = named.extend({
  description: z.string(),
  user_id: z.string(),
  project_id: z.string(),
  roles: z.array(named),
  expires_at: z.string().nullable(),
  unrestricted: z.literal(false),
  links: selfLink,
});

function showCredential(
  call: PublicCall,
  credential: Credential,
): z.output<typeof credentialReply> {
  const { id, name, description, user_id, project_id, expires_at } = credential;
  return {
    id,
    name,
    description,
    user_id,
    project_id,
    roles: impliedRoles(credential.role).map((role) => ({ id: role, name: role })),
    expires_at: expires_at && keystoneTime(expires_at),
    unrestricted: false,
    links: linksTo(call, `users/${user_id}/application_credentials/${id}`),
  };
}

export const credentialRoutes: Route[] = [
  {
    method: 'GET',
    path,
    tag,
    summary: "List a user's application credentials",
    status: 200,
    query: NAME_QUERY,
    reply: listOf('application_credentials', credentialReply),
    async handle(call: Call): Promise<object> {
      const filter = { user_id: pathText(call, 'user_id'), name: queryText(call, 'name') };
      const found = await call.runtime.read(call.actor, (read) => listCredentials(read, filter));
      const shown = found.map((credential) => showCredential(call, credential));
      return listReply(call, 'application_credentials', shown);
    },
  },
  {
    method: 'POST',
    path,
    tag,
    summary: "Create a credential for yourself in your token's project. Shows its secret once",
    status: 201,
    body: z.object({ application_credential: credentialInput }),
    reply: z.object({ application_credential: credentialReply.extend({ secret: z.string() }) }),
    async handle(call: Call): Promise<object> {
      if (call.param('user_id') !== call.actor.userId) {
        throw new ServiceError('PolicyNotAuthorized', 'You can create only your own credentials.');
      }
      const input = await unwrap(call, 'application_credential');
      const created = await createCredential(call.runtime, call.actor, input);
      return {
        application_credential: { ...showCredential(call, created), secret: created.secret },
      };
    },
  },
  {
    method: 'GET',
    path: `${path}/:id`,
    tag,
    summary: 'Show an application credential',
    status: 200,
    reply: z.object({ application_credential: credentialReply }),
    async handle(call: Call): Promise<object> {
      const credential = await call.runtime.read(call.actor, (read) =>
        getCredential(read, pathText(call, 'user_id'), pathText(call, 'id')),
      );
      return { application_credential: showCredential(call, credential) };
    },
  },
  {
    method: 'DELETE',
    path: `${path}/:id`,
    tag,
    summary: 'Delete an application credential, which ends its tokens',
    status: 204,
    handle: (call) =>
      call.runtime.write(call.actor, (write) =>
        deleteCredential(write, pathText(call, 'user_id'), pathText(call, 'id')),
      ),
  },
];
