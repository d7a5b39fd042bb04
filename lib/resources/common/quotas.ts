import { z } from 'zod';

import type { Db } from '@/lib/db/database';
import { COUNT, kysely } from '@/lib/db/query';
import { authorize, byId, notFound } from '@/lib/model/access';
import type { Read, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { KINDS, RESOURCE_KINDS, type ResourceKind } from '@/lib/model/kinds';
import { validate } from '@/lib/model/validate';

import { flowsInUse } from './switch-loads';

export const UNLIMITED = -1;

type Counted = (typeof KINDS)[ResourceKind]['resource'];

type CountedResource = Counted['quota']['name'];

/** `flow` is the OpenFlow flows that the project's rules may take on one switch. */
export type QuotaResource = CountedResource | 'flow';
export type Quota = Record<QuotaResource, number>;
export type QuotaDetails = Record<QuotaResource, { limit: number; used: number; reserved: 0 }>;

const COUNTED = Object.fromEntries(
  RESOURCE_KINDS.map((kind) => [KINDS[kind].resource.quota.name, KINDS[kind].resource]),
) as Record<CountedResource, Counted>;

const DEFAULT_FLOWS = 200_000;

export const QUOTA_RESOURCES = [...Object.keys(COUNTED), 'flow'].sort() as QuotaResource[];
export const DEFAULT_QUOTA = Object.fromEntries(
  QUOTA_RESOURCES.map((name) => [
    name,
    name === 'flow' ? DEFAULT_FLOWS : COUNTED[name].quota.limit,
  ]),
) as Quota;

const wholeNumber = z.union([
  z.number(),
  z
    .string()
    .regex(/^-?\d+$/)
    .transform(Number),
]);
const limit = wholeNumber.pipe(z.int32().min(UNLIMITED, 'must be -1 (no limit) or more'));

export const quotaOutput = z.record(z.enum(QUOTA_RESOURCES), z.int());
export const quotaUpdate = z.strictObject({
  ...(Object.fromEntries(QUOTA_RESOURCES.map((resource) => [resource, limit.optional()])) as Record<
    QuotaResource,
    z.ZodOptional<typeof limit>
  >),
  force: z.boolean().optional().describe('Ignored: a limit may always be set below the usage'),
});

export async function getQuota(read: Read, projectId: string): Promise<Quota> {
  authorize(read, projectId === read.actor.projectId ? 'policy:read' : 'quota:manage');
  const project = await read.db.project.findUnique({
    where: byId(projectId),
    select: { quotas: true },
  });
  return withDefaults(project?.quotas ?? notFound('Project', projectId));
}

export async function getQuotaDetails(read: Read, projectId: string): Promise<QuotaDetails> {
  const quota = await getQuota(read, projectId);
  const details: Partial<QuotaDetails> = {};
  for (const resource of QUOTA_RESOURCES) {
    const used = await countUsed(read.db, projectId, resource);
    details[resource] = { limit: quota[resource], used, reserved: 0 };
  }
  return details as QuotaDetails;
}

/** The projects whose limits have been set. */
export async function listQuotas(
  read: Read,
): Promise<(Quota & { project_id: string; tenant_id: string })[]> {
  authorize(read, 'quota:manage');
  const projects = await read.db.project.findMany({
    where: { quotas: { some: {} } },
    select: { id: true, quotas: true },
    orderBy: { id: 'asc' },
  });
  return projects.map(({ id, quotas }) => ({
    ...withDefaults(quotas),
    project_id: id,
    tenant_id: id,
  }));
}

export function updateQuota(write: Write, projectId: string, input: unknown): Promise<Quota> {
  return changeQuota(write, projectId, async () => {
    const given = validate(quotaUpdate, input);
    const data = QUOTA_RESOURCES.flatMap((resource) => {
      const limit = given[resource];
      return limit === undefined ? [] : { project_id: projectId, resource, limit };
    });
    const resource = { in: data.map((row) => row.resource) };
    await write.db.quota.deleteMany({ where: { project_id: projectId, resource } });
    await write.db.quota.createMany({ data });
  });
}

export function resetQuota(write: Write, projectId: string): Promise<Quota> {
  return changeQuota(write, projectId, async () => {
    await write.db.quota.deleteMany({ where: { project_id: projectId } });
  });
}

/** Call after inserting, with the project locked: the refusal rolls the insert back. */
export async function enforceQuota(
  write: Write,
  projectId: string,
  resource: CountedResource,
): Promise<void> {
  if (write.manager) return;
  const limit = await limitOf(write.db, projectId, resource);
  if (limit === UNLIMITED) return;
  const needed = await countUsed(write.db, projectId, resource);
  if (needed > limit) throw overQuota(resource, limit, String(needed));
}

/**
 * For a write that states objects which the project must then all hold. Call the result for each:
 * it refuses as soon as they alone are both over the quota and more than the project holds now.
 */
export async function quotaCounter(
  { db }: Write,
  projectId: string,
  resource: CountedResource,
): Promise<() => void> {
  const limit = await limitOf(db, projectId, resource);
  const most =
    limit === UNLIMITED ? Infinity : Math.max(limit, await countUsed(db, projectId, resource));
  let count = 0;
  return () => {
    if (++count > most) throw overQuota(resource, limit, `more than ${most}`);
  };
}

function overQuota(resource: QuotaResource, limit: number, needed: string): ServiceError {
  const message = `Quota exceeded for resources: ['${resource}']. The project's limit is ${limit}, and this needs ${needed}. An operator can raise it.`;
  return new ServiceError('OverQuota', message);
}

export async function limitOf(db: Db, projectId: string, resource: QuotaResource): Promise<number> {
  const stored = await db.quota.findFirst({ where: { project_id: projectId, resource } });
  return stored?.limit ?? DEFAULT_QUOTA[resource];
}

async function changeQuota(
  write: Write,
  projectId: string,
  change: () => Promise<void>,
): Promise<Quota> {
  authorize(write, 'quota:manage');
  await write.lock(byId(projectId).id);
  const before = await getQuota(write, projectId);
  await change();
  const after = await getQuota(write, projectId);
  write.announce({ kind: 'quota', id: projectId, projectId, before, after });
  return after;
}

function withDefaults(set: readonly { resource: string; limit: number }[]): Quota {
  return { ...DEFAULT_QUOTA, ...Object.fromEntries(set.map((row) => [row.resource, row.limit])) };
}

async function countUsed(db: Db, projectId: string, resource: QuotaResource): Promise<number> {
  if (resource === 'flow') return flowsInUse(db, projectId);
  const { used } = await kysely(db)
    .selectFrom(COUNTED[resource].table)
    .select(COUNT.as('used'))
    .where('project_id', '=', projectId)
    .$if(COUNTED[resource].quota.isManageable, (query) => query.where('managed_by', 'is', null))
    .executeTakeFirstOrThrow();
  return used;
}
