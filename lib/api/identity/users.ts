import { z } from 'zod';

import type { Call, PublicCall, Route } from '@/lib/api/route';
import {
  changeOwnPassword,
  createUser,
  deleteUser,
  getUser,
  listUsers,
  prepareUser,
  prepareUserChanges,
  updateUser,
  type User,
} from '@/lib/identity';
import { DEFAULT_DOMAIN, passwordChange, userChanges, userInput } from '@/lib/identity/schemas';
import { ServiceError } from '@/lib/model/errors';

import {
  inAskedDomain,
  linksTo,
  LIST_QUERY,
  listFilter,
  listOf,
  listReply,
  named,
  pathText,
  selfLink,
  unwrap,
} from './wire';

const tag = 'Identity: users';

const userReply = named.extend({
  description: z.string(),
  email: z.string(),
  enabled: z.boolean(),
  default_project_id: z.string().nullable(),
  domain_id: z.string(),
  password_expires_at: z.null(),
  links: selfLink,
});
const reply = z.object({ user: userReply });

function showUser(call: PublicCall, user: User): z.output<typeof userReply> {
  const { signs_in_with, last_sign_in_at, refused_by_provider, ...fields } = user;
  const links = linksTo(call, `users/${user.id}`);
  return { ...fields, domain_id: DEFAULT_DOMAIN.id, password_expires_at: null, links };
}

export const userRoutes: Route[] = [
  {
    method: 'GET',
    path: '/v3/users',
    tag,
    summary: 'List users',
    status: 200,
    query: LIST_QUERY,
    reply: listOf('users', userReply),
    async handle(call: Call): Promise<object> {
      const users = await call.runtime.read(call.actor, (read) =>
        listUsers(read, listFilter(call)),
      );
      const shown = users.map((user) => showUser(call, user));
      return listReply(call, 'users', inAskedDomain(call, shown));
    },
  },
  {
    method: 'POST',
    path: '/v3/users',
    tag,
    summary: 'Create a user',
    status: 201,
    body: z.object({ user: userInput }),
    reply,
    async handle(call: Call): Promise<object> {
      const prepared = await prepareUser(call.actor, await unwrap(call, 'user'));
      const user = await call.runtime.write(call.actor, (write) => createUser(write, prepared));
      return { user: showUser(call, user) };
    },
  },
  {
    method: 'GET',
    path: '/v3/users/:id',
    tag,
    summary: 'Show a user',
    status: 200,
    reply,
    handle: (call) =>
      call.runtime.read(call.actor, async (read) => ({
        user: showUser(call, await getUser(read, pathText(call, 'id'))),
      })),
  },
  {
    method: 'PATCH',
    path: '/v3/users/:id',
    tag,
    summary: 'Change, disable or enable a user, or set their password',
    status: 200,
    body: z.object({ user: userChanges }),
    reply,
    async handle(call: Call): Promise<object> {
      const changes = await prepareUserChanges(call.actor, await unwrap(call, 'user'));
      const user = await call.runtime.write(call.actor, (write) =>
        updateUser(write, pathText(call, 'id'), changes),
      );
      return { user: showUser(call, user) };
    },
  },
  {
    method: 'DELETE',
    path: '/v3/users/:id',
    tag,
    summary: 'Delete a user, with their roles, tokens and credentials',
    status: 204,
    handle: (call) =>
      call.runtime.write(call.actor, (write) => deleteUser(write, pathText(call, 'id'))),
  },
  {
    method: 'POST',
    path: '/v3/users/:id/password',
    tag,
    summary: 'Change your own password, which ends your tokens and sessions',
    status: 204,
    body: z.object({ user: passwordChange }),
    async handle(call: Call): Promise<void> {
      if (call.param('id') !== call.actor.userId) {
        throw new ServiceError('PolicyNotAuthorized', 'This call changes only your own password.');
      }
      const input = await unwrap(call, 'user');
      await changeOwnPassword(call.runtime, call.actor, input, call.clientAddress);
    },
  },
];
