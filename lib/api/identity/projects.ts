import { z } from 'zod';

import type { Call, PublicCall, Route } from '@/lib/api/route';
import {
  createProject,
  deleteProject,
  getProject,
  listProjects,
  listProjectsOfUser,
  type Project,
  updateProject,
} from '@/lib/identity';
import { DEFAULT_DOMAIN, projectChanges, projectInput } from '@/lib/identity/schemas';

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

const tag = 'Identity: projects';

export const projectReply = named.extend({
  description: z.string(),
  enabled: z.boolean(),
  domain_id: z.string(),
  parent_id: z.string(),
  is_domain: z.literal(false),
  tags: z.array(z.string()),
  links: selfLink,
});
const reply = z.object({ project: projectReply });

export function showProject(call: PublicCall, project: Project): z.output<typeof projectReply> {
  const { id, name, description, enabled } = project;
  return {
    id,
    name,
    description,
    enabled,
    domain_id: DEFAULT_DOMAIN.id,
    parent_id: DEFAULT_DOMAIN.id,
    is_domain: false,
    tags: [],
    links: linksTo(call, `projects/${id}`),
  };
}

function showProjects(call: PublicCall, projects: Project[]): object {
  const shown = projects.map((project) => showProject(call, project));
  return listReply(call, 'projects', inAskedDomain(call, shown));
}

export const projectRoutes: Route[] = [
  {
    method: 'GET',
    path: '/v3/projects',
    tag,
    summary: 'List projects (operators), or find one of your own by name',
    status: 200,
    query: LIST_QUERY,
    reply: listOf('projects', projectReply),
    handle: (call) =>
      call.runtime.read(call.actor, async (read) =>
        showProjects(call, await listProjects(read, listFilter(call))),
      ),
  },
  {
    method: 'POST',
    path: '/v3/projects',
    tag,
    summary: 'Create a project, with its default security group',
    status: 201,
    body: z.object({ project: projectInput }),
    reply,
    async handle(call: Call): Promise<object> {
      const input = await unwrap(call, 'project');
      const project = await call.runtime.write(call.actor, (write) => createProject(write, input));
      return { project: showProject(call, project) };
    },
  },
  {
    method: 'GET',
    path: '/v3/projects/:id',
    tag,
    summary: 'Show a project',
    status: 200,
    reply,
    handle: (call) =>
      call.runtime.read(call.actor, async (read) => ({
        project: showProject(call, await getProject(read, pathText(call, 'id'))),
      })),
  },
  {
    method: 'PATCH',
    path: '/v3/projects/:id',
    tag,
    summary: 'Rename, describe, disable or enable a project',
    status: 200,
    body: z.object({ project: projectChanges }),
    reply,
    async handle(call: Call): Promise<object> {
      const input = await unwrap(call, 'project');
      const project = await call.runtime.write(call.actor, (write) =>
        updateProject(write, pathText(call, 'id'), input),
      );
      return { project: showProject(call, project) };
    },
  },
  {
    method: 'DELETE',
    path: '/v3/projects/:id',
    tag,
    summary: 'Delete a project',
    status: 204,
    handle: (call) =>
      call.runtime.write(call.actor, (write) => deleteProject(write, pathText(call, 'id'))),
  },
  {
    method: 'GET',
    path: '/v3/users/:user_id/projects',
    tag,
    summary: 'List the projects in which a user holds a role',
    status: 200,
    reply: listOf('projects', projectReply),
    handle: (call) =>
      call.runtime.read(call.actor, async (read) =>
        showProjects(call, await listProjectsOfUser(read, pathText(call, 'user_id'))),
      ),
  },
];
