import { z } from 'zod';

import type { Call, PublicCall, Route } from '@/lib/api/route';
import { type Role, ROLES } from '@/lib/auth/permissions';
import { isRole, ROLE_SUMMARIES } from '@/lib/auth/roles';
import { grantRole, listAssignments, revokeRole, type RoleAssignment } from '@/lib/identity';
import { type AssignmentKey, assignmentNotFound } from '@/lib/identity/assignments';
import { DEFAULT_DOMAIN } from '@/lib/identity/schemas';
import { ServiceError } from '@/lib/model/errors';

import {
  linksTo,
  listOf,
  listReply,
  NAME_QUERY,
  named,
  namedInDomain,
  pathText,
  queryText,
  selfLink,
} from './wire';

const tag = 'Identity: roles';
const HELD_ROLES = '/v3/projects/:project_id/users/:user_id/roles';
const HELD_ROLE = `${HELD_ROLES}/:role_id`;

/** Filters for kinds of assignment that do not exist here, and so match nothing. */
const FOREIGN_FILTERS = [
  'group.id',
  'scope.domain.id',
  'scope.system',
  'scope.OS-INHERIT:inherited_to',
];

const roleReply = named.extend({ description: z.string(), domain_id: z.null(), links: selfLink });

const assignmentReply = z.object({
  role: named,
  user: namedInDomain,
  scope: z.object({ project: namedInDomain }),
  links: z.object({ assignment: z.string() }),
});

function showRole(call: PublicCall, role: Role): z.output<typeof roleReply> {
  const links = linksTo(call, `roles/${role}`);
  return { id: role, name: role, description: ROLE_SUMMARIES[role], domain_id: null, links };
}

function showRoles(call: PublicCall, roles: readonly Role[]): object {
  return listReply(
    call,
    'roles',
    roles.map((role) => showRole(call, role)),
  );
}

function showAssignment(
  call: PublicCall,
  { user_id, user, project_id, project, role }: RoleAssignment,
): z.output<typeof assignmentReply> {
  const domain = DEFAULT_DOMAIN;
  const { self } = linksTo(call, `projects/${project_id}/users/${user_id}/roles/${role}`);
  return {
    role: { id: role, name: role },
    user: { id: user_id, name: user.name, domain },
    scope: { project: { id: project_id, name: project.name, domain } },
    links: { assignment: self },
  };
}

function roleInPath(call: PublicCall): Role {
  const id = call.param('role_id');
  if (isRole(id)) return id;
  throw new ServiceError('HTTPNotFound', `No such role. The roles are ${ROLES.join(', ')}.`);
}

function holderInPath(call: PublicCall): Omit<AssignmentKey, 'role'> {
  return { project_id: pathText(call, 'project_id'), user_id: pathText(call, 'user_id') };
}

function assignmentInPath(call: PublicCall): AssignmentKey {
  return { ...holderInPath(call), role: roleInPath(call) };
}

function findAssignments(call: Call, filter: Partial<AssignmentKey>): Promise<RoleAssignment[]> {
  return call.runtime.read(call.actor, (read) => listAssignments(read, filter));
}

export const roleRoutes: Route[] = [
  {
    method: 'GET',
    path: '/v3/roles',
    tag,
    summary: 'List the three roles',
    status: 200,
    query: NAME_QUERY,
    reply: listOf('roles', roleReply),
    handle: (call) =>
      showRoles(
        call,
        ROLES.filter((role) => role === (call.query.get('name') ?? role)),
      ),
  },
  {
    method: 'GET',
    path: '/v3/roles/:role_id',
    tag,
    summary: 'Show a role. Its id is its name',
    status: 200,
    reply: z.object({ role: roleReply }),
    handle: (call) => ({ role: showRole(call, roleInPath(call)) }),
  },
  {
    method: 'GET',
    path: HELD_ROLES,
    tag,
    summary: 'List the roles of a user in a project',
    status: 200,
    reply: listOf('roles', roleReply),
    async handle(call: Call): Promise<object> {
      const held = await findAssignments(call, holderInPath(call));
      return showRoles(
        call,
        held.map(({ role }) => role),
      );
    },
  },
  {
    // The router answers HEAD, which is what clients send, from the GET route.
    method: 'GET',
    path: HELD_ROLE,
    tag,
    summary: 'Check that a user holds a role in a project',
    status: 204,
    async handle(call: Call): Promise<void> {
      const held = await findAssignments(call, assignmentInPath(call));
      if (held.length === 0) throw assignmentNotFound();
    },
  },
  {
    method: 'PUT',
    path: HELD_ROLE,
    tag,
    summary: 'Give a user a role in a project',
    status: 204,
    handle: (call) =>
      call.runtime.write(call.actor, (write) => grantRole(write, assignmentInPath(call))),
  },
  {
    method: 'DELETE',
    path: HELD_ROLE,
    tag,
    summary: 'Take a role from a user',
    status: 204,
    handle: (call) =>
      call.runtime.write(call.actor, (write) => revokeRole(write, assignmentInPath(call))),
  },
  {
    method: 'GET',
    path: '/v3/role_assignments',
    tag,
    summary: 'List role assignments (operators), or your own',
    status: 200,
    query: {
      'user.id': 'Only those of this user.',
      'scope.project.id': 'Only those in this project.',
      'role.id': 'Only those of this role.',
    },
    reply: listOf('role_assignments', assignmentReply),
    async handle(call: Call): Promise<object> {
      const found = await findAssignments(call, {
        user_id: queryText(call, 'user.id'),
        project_id: queryText(call, 'scope.project.id'),
      });
      const isForeign = FOREIGN_FILTERS.some((name) => call.query.has(name));
      const shown = found
        .filter(({ role }) => !isForeign && role === (call.query.get('role.id') ?? role))
        .map((assignment) => showAssignment(call, assignment));
      return listReply(call, 'role_assignments', shown);
    },
  },
];
