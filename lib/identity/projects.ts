import { randomUUID } from 'node:crypto';

import { isOperator, type Role } from '@/lib/auth/permissions';
import { roleIn, weakerRole } from '@/lib/auth/roles';
import type { Prisma } from '@/lib/db/database';
import type { Read, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { validate } from '@/lib/model/validate';
import { ensureDefaultGroup } from '@/lib/resources/security-groups/default-group';

import { emptyProject } from './empty-project';
import { endSignInsWithoutRole } from './end-sign-ins';
import {
  beginOperatorChange,
  requireAnOperatorLeft,
  requireOperator,
  requireSelfOrOperator,
} from './guards';
import { projectChanges, projectInput } from './schemas';

export interface Project {
  id: string;
  name: string;
  description: string;
  enabled: boolean;
}

export interface MyProject {
  id: string;
  name: string;
  role: Role;
}

const select = { id: true, name: true, description: true, enabled: true } as const;

function visibleTo({ actor }: Read): Prisma.ProjectWhereInput {
  if (isOperator(actor)) return {};
  if (actor.credentialId) return { id: actor.projectId };
  return { OR: [{ id: actor.projectId }, { assignments: { some: { user_id: actor.userId } } }] };
}

function findProjects(read: Read, where: Prisma.ProjectWhereInput): Promise<Project[]> {
  return read.db.project.findMany({
    where: { AND: [where, visibleTo(read)] },
    select,
    orderBy: { name: 'asc' },
  });
}

/**
 * Others than operators may only look up a project of their own by name, and get 403 for any other
 * name. On a 403 the `openstack` command passes an id on unchecked, which lets a member share.
 */
export async function listProjects(
  read: Read,
  filter: { name?: string; enabled?: boolean } = {},
): Promise<Project[]> {
  const projects = await findProjects(read, filter);
  if (filter.name === undefined || projects.length === 0) requireOperator(read.actor);
  return projects;
}

export async function getProject(read: Read, id: string): Promise<Project> {
  const [project] = await findProjects(read, { id });
  if (project) return project;
  requireOperator(read.actor);
  throw new ServiceError('ProjectNotFound', `Could not find project: ${id}.`);
}

export function listProjectsOfUser(read: Read, userId: string): Promise<Project[]> {
  requireSelfOrOperator(read.actor, userId);
  return findProjects(read, { assignments: { some: { user_id: userId } } });
}

/** The projects that the actor can switch to: for an operator, all that are enabled. */
export async function listMyProjects(read: Read): Promise<MyProject[]> {
  const { db, actor } = read;
  const projects = await findProjects(read, { enabled: true });
  const assignments = await db.roleAssignment.findMany({
    where: { user_id: actor.userId },
    include: { project: true },
  });
  return projects.flatMap((project) => {
    const held = roleIn(project, assignments);
    if (!held) return [];
    const role = actor.credentialId ? weakerRole(held, actor.role) : held;
    return [{ id: project.id, name: project.name, role }];
  });
}

export async function createProject(write: Write, input: unknown): Promise<Project> {
  await beginOperatorChange(write);
  const { name, description, enabled } = validate(projectInput, input);
  await requireFreeName(write, name);

  const id = randomUUID();
  const after = await write.db.project.create({ data: { id, name, description, enabled }, select });
  write.announce({ kind: 'project', id, projectId: id, after });
  await write.lock(id);
  await ensureDefaultGroup(write, id);
  return after;
}

export async function updateProject(write: Write, id: string, input: unknown): Promise<Project> {
  await beginOperatorChange(write);
  await write.lock(id);
  const before = await getProject(write, id);
  const { name, description, enabled } = validate(projectChanges, input);
  if (name !== undefined && name !== before.name) await requireFreeName(write, name);

  const data = { name, description, enabled };
  const after = await write.db.project.update({ where: { id }, data, select });
  if (!after.enabled) {
    await requireAnOperatorLeft(write);
    await write.db.token.deleteMany({ where: { project_id: id } });
    await endSignInsWithoutRole(write, await listRoleHolders(write, id));
  }
  write.announce({ kind: 'project', id, projectId: id, before, after });
  return after;
}

export async function deleteProject(write: Write, id: string): Promise<void> {
  await beginOperatorChange(write);
  await write.lock(id);
  const before = await getProject(write, id);

  const holders = await listRoleHolders(write, id);
  await write.db.roleAssignment.deleteMany({ where: { project_id: id } });
  await requireAnOperatorLeft(write);
  await endSignInsWithoutRole(write, holders);
  await emptyProject(write, id);
  await write.db.project.delete({ where: { id } });
  write.announce({ kind: 'project', id, projectId: id, before });
}

async function listRoleHolders({ db }: Read, project_id: string): Promise<string[]> {
  const assignments = await db.roleAssignment.findMany({ where: { project_id } });
  return assignments.map(({ user_id }) => user_id);
}

async function requireFreeName({ db }: Read, name: string): Promise<void> {
  if (await db.project.findUnique({ where: { name } })) {
    throw fieldError('Conflict', 'name', `A project named ${name} already exists.`);
  }
}
