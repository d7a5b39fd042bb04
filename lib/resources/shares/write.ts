import type { z } from 'zod';

import { isOperator } from '@/lib/auth/permissions';
import {
  authorize,
  EVERYONE,
  namedProject,
  notFound,
  openProject,
  ownedBy,
} from '@/lib/model/access';
import { announceCreate, announceDelete, announceUpdate } from '@/lib/model/announce';
import type { Target, Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import {
  type Share,
  SHARE_ACTION,
  SHARED_KINDS,
  shareCreate,
  shareUpdate,
} from '@/lib/model/schemas/shares';
import { validate } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';

import { refuseIfUsed } from '../common/in-use';
import { enforceQuota } from '../common/quotas';
import { getShare } from './read';
import { type ShareRow, tablesOf, usersOutside } from './shareable';

type ShareTarget = Pick<ShareRow, 'target_project' | 'speaks_tenant'>;

/** As in Neutron, a share belongs to the project that made it, even when an operator did. */
export async function createShare(write: Write, input: unknown): Promise<Share> {
  authorize(write, 'policy:write');
  const given = validate(shareCreate, input);
  const projectId = namedProject(write, given) ?? write.actor.projectId;
  const kind = SHARED_KINDS.find((candidate) => candidate === given.object_type);
  if (!kind) {
    const message = `Invalid input for object_type: must be ${SHARED_KINDS.join(' or ')}.`;
    throw fieldError('InvalidInput', 'object_type', message);
  }
  if (given.action !== SHARE_ACTION) {
    const message = `Invalid action ${quoted(given.action)}: the only action is ${SHARE_ACTION}.`;
    throw fieldError('InvalidActionForType', 'action', message);
  }

  const { objects, shares } = tablesOf(write.db, kind);
  const findOwner = async (): Promise<string> => {
    const where = { id: given.object_id, ...ownedBy(write.actor) };
    const object = await objects.findFirst({ where });
    if (object) return object.project_id;
    const message = `Your project has no ${kind.replace('_', ' ')} ${quoted(given.object_id)} to share.`;
    throw fieldError('InvalidInput', 'object_id', message);
  };
  for (const id of [await findOwner(), projectId].sort()) await write.lock(id);
  await openProject(write, given);
  await findOwner();

  const target = await readTarget(write, given);
  await refuseDuplicate(write, given.object_id, target);
  const id = crypto.randomUUID();
  await shares.createMany({
    data: {
      id,
      project_id: projectId,
      object_id: given.object_id,
      action: SHARE_ACTION,
      ...target,
    },
  });
  await enforceQuota(write, projectId, 'rbac_policy');
  return announceCreate(write, 'share', await getShare(write, id));
}

export async function updateShare(write: Write, { id }: Target, input: unknown): Promise<Share> {
  const { before, ownerId } = await openShare(write, id);
  const data = await readTarget(write, validate(shareUpdate, input));
  if (data.target_project !== before.target_tenant) {
    await refuseDuplicate(write, before.object_id, data);
  }
  await tablesOf(write.db, before.object_type).shares.updateMany({ where: { id }, data });
  await refuseIfStillNeeded(write, before, ownerId);
  return announceUpdate(write, 'share', before, await getShare(write, id));
}

export async function deleteShare(write: Write, { id }: Target): Promise<void> {
  const { before, ownerId } = await openShare(write, id);
  await tablesOf(write.db, before.object_type).shares.deleteMany({ where: { id } });
  await refuseIfStillNeeded(write, before, ownerId);
  announceDelete(write, 'share', before);
}

/** Locking the object waits for any project that is just now taking it into use. */
async function openShare(write: Write, id: string): Promise<{ before: Share; ownerId: string }> {
  authorize(write, 'policy:write');
  const { object_type, object_id } = await getShare(write, id);
  const { objects } = tablesOf(write.db, object_type);
  const object = (await objects.findFirst({ where: { id: object_id } })) ?? notFound('Share', id);
  if (object.project_id !== write.actor.projectId && !isOperator(write.actor)) {
    const message = "Only an operator can change a share of another project's object.";
    throw new ServiceError('PolicyNotAuthorized', message);
  }
  await write.lock(object.project_id);
  await write.lock(object_id);
  return { before: await getShare(write, id), ownerId: object.project_id };
}

async function readTarget(write: Write, given: z.infer<typeof shareUpdate>): Promise<ShareTarget> {
  const field = 'target_project';
  const named = given.target_project ?? given.target_tenant;
  if (named === undefined) throw fieldError('HTTPBadRequest', field, `${field} is required.`);
  if (named !== (given.target_tenant ?? named)) {
    throw fieldError('HTTPBadRequest', field, `${field} and target_tenant must be the same.`);
  }
  const speaks_tenant = given.target_project === undefined;
  if (named === EVERYONE) {
    authorize(write, 'share:everyone');
    return { target_project: EVERYONE, speaks_tenant };
  }
  // A member cannot look projects up, so the `openstack` command sends the name it was given.
  const project =
    (await write.db.project.findUnique({ where: { id: named } })) ??
    (await write.db.project.findUnique({ where: { name: named } }));
  if (!project) throw fieldError('InvalidInput', field, `There is no project ${quoted(named)}.`);
  return { target_project: project.id, speaks_tenant };
}

async function refuseDuplicate(
  write: Write,
  objectId: string,
  { target_project }: ShareTarget,
): Promise<void> {
  if (await write.db.share.count({ where: { object_id: objectId, target_project } })) {
    const whom = target_project === EVERYONE ? 'every project' : 'that project';
    throw fieldError('DuplicateRbacPolicy', 'target_project', `It is already shared with ${whom}.`);
  }
}

/** Call after changing the share: whoever uses the object must still be covered by one. */
async function refuseIfStillNeeded(write: Write, share: Share, ownerId: string): Promise<void> {
  const remaining = await write.db.share.findMany({ where: { object_id: share.object_id } });
  const covered = [ownerId, ...remaining.map((row) => row.target_project)];
  if (covered.includes(EVERYONE)) return;
  const object = { kind: share.object_type, id: share.object_id };
  refuseIfUsed(write, await usersOutside(write.db, object, covered), {
    code: 'RbacPolicyInUse',
    subject: 'This share',
    remedy: `It can be revoked once they no longer use the ${object.kind.replace('_', ' ')}.`,
  });
}
