import { type Actor, denialReason, isOperator, type Permission } from '@/lib/auth/permissions';
import { quoted } from '@/lib/policy/parsed';

import type { Read, Target, Write } from './context';
import { type ErrorCode, fieldError, ServiceError } from './errors';
import { isStorable } from './validate';

/** The target of a share that reaches every project. */
export const EVERYONE = '*';

export interface Owned {
  id: string;
  project_id: string;
  revision_number: number;
}

interface Usable {
  OR: [{ project_id: string }, { shares: { some: { target_project: { in: string[] } } } }];
}

export function authorize({ actor }: Read, permission: Permission): void {
  const reason = denialReason(actor, permission);
  if (reason) throw new ServiceError('PolicyNotAuthorized', reason);
}

/** Selects the actor's own objects; for an operator, all of them. */
export function ownedBy(actor: Actor): { project_id?: string } {
  return isOperator(actor) ? {} : { project_id: actor.projectId };
}

/** Selects the shareable objects that a project owns or has been given. */
export function usableBy(projectId: string): Usable {
  const sharedWithIt = { some: { target_project: { in: [projectId, EVERYONE] } } };
  return { OR: [{ project_id: projectId }, { shares: sharedWithIt }] };
}

/** Selects the shareable objects that exist for the actor. */
export function visibleTo(actor: Actor): Partial<Usable> {
  return isOperator(actor) ? {} : usableBy(actor.projectId);
}

/** Selects one object. An id from outside may be anything; what is no id selects nothing. */
export function byId(id: unknown): { id: string } {
  return { id: typeof id === 'string' && isStorable(id) ? id : '' };
}

const NOT_FOUND = {
  'Address group': 'AddressGroupNotFound',
  Guardrail: 'GuardrailNotFound',
  Host: 'HostNotFound',
  Interface: 'PortNotFound',
  Network: 'NetworkNotFound',
  'Operator policy': 'OperatorPolicyNotFound',
  'Port group': 'PortGroupNotFound',
  PortSecurity: 'PortSecurityNotFound',
  Project: 'ProjectNotFound',
  'Security group': 'SecurityGroupNotFound',
  'Security group rule': 'SecurityGroupRuleNotFound',
  Share: 'RbacPolicyNotFound',
  Subnet: 'SubnetNotFound',
} as const satisfies Record<string, ErrorCode>;

export type Noun = keyof typeof NOT_FOUND;

/** The same answer whether the object is absent or another project's. */
export function notFound(noun: Noun, id: string, field?: string): never {
  const message = `${noun} ${quoted(String(id))} could not be found.`;
  throw new ServiceError(NOT_FOUND[noun], message, field ? { fields: [{ field, message }] } : {});
}

/**
 * Starts a create: finds the project that will own the object, and locks it. Every write holds
 * its project's lock, which is what keeps quotas, duplicates and "in use" true under races.
 */
export async function openProject(
  write: Write,
  named: { project_id?: string; tenant_id?: string },
): Promise<string> {
  authorize(write, 'policy:write');
  const projectId = namedProject(write, named) ?? write.actor.projectId;
  await write.lock(projectId);
  const exists = await write.db.project.count({ where: { id: projectId } });
  return exists ? projectId : notFound('Project', projectId, 'project_id');
}

/** The project that a create names, if any. Only an operator may name another's. */
export function namedProject(
  { actor }: Read,
  { project_id, tenant_id }: { project_id?: string; tenant_id?: string },
): string | undefined {
  if (project_id !== undefined && tenant_id !== undefined && project_id !== tenant_id) {
    throw fieldError('HTTPBadRequest', 'tenant_id', 'project_id and tenant_id must be the same.');
  }
  const named = project_id ?? tenant_id;
  if (named !== undefined && named !== actor.projectId && !isOperator(actor)) {
    const message = `You are working in project ${actor.projectName}; only an operator can act for another.`;
    throw fieldError('HTTPBadRequest', 'project_id', message);
  }
  return named;
}

/** Starts an update or a delete: locks the object's project, then reads the object as it is now. */
export async function openForChange<T extends Owned>(
  write: Write,
  target: Target,
  get: (read: Read, id: string) => Promise<T>,
): Promise<T> {
  authorize(write, 'policy:write');
  const { actor } = write;
  const projectId = isOperator(actor) ? (await get(write, target.id)).project_id : actor.projectId;
  await write.lock(projectId);
  const object = await get(write, target.id);
  if (object.project_id !== projectId) {
    throw new ServiceError(
      'PolicyNotAuthorized',
      'Only the project that shared this can change it.',
    );
  }
  if (target.revision !== undefined && target.revision !== object.revision_number) {
    const message = `This was changed meanwhile: it is at revision ${object.revision_number}, not ${Number(target.revision)}.`;
    throw new ServiceError('RevisionNumberConstraintFailed', message);
  }
  return object;
}

/**
 * Finds shareable objects for a project to use, and refuses any that it may not. Another project's
 * objects are pinned, so that their owner cannot delete or unshare them before we commit.
 */
export async function claimForUse<T extends { id: string; project_id: string }>(
  write: Write,
  use: { projectId: string; ids: readonly string[]; noun: Noun; field: string },
  findMany: (where: Usable & { id: { in: string[] } }) => Promise<T[]>,
): Promise<T[]> {
  if (use.ids.length === 0) return [];
  const where = { id: { in: [...new Set(use.ids)] }, ...usableBy(use.projectId) };
  let found = await findMany(where);

  const borrowed = found.filter((object) => object.project_id !== use.projectId);
  if (borrowed.length > 0) {
    for (const id of borrowed.map((object) => object.id).sort()) await write.pin(id);
    where.id.in = found.map((object) => object.id);
    found = await findMany(where);
  }
  const foundIds = new Set(found.map((object) => object.id));
  const missing = use.ids.find((id) => !foundIds.has(id));
  return missing === undefined ? found : notFound(use.noun, missing, use.field);
}
