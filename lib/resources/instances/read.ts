import { type Actor, denialReason } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { type InstanceData, toBase64 } from '@/lib/formats/port-security/instance';
import { authorize, byId, notFound, ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';

import type { Instance } from './schema';

type Row = Prisma.InstanceGetPayload<object>;

export async function getInstance(read: Read, interfaceId: string): Promise<Instance> {
  const { id, instance } = await findInterface(read, interfaceId);
  return presentInstance(id, instance);
}

/** In base64, or null if there is none. */
export async function getUserData(read: Read, interfaceId: string): Promise<string | null> {
  const { project_id, instance } = await findInterface(read, interfaceId);
  const denial = userDataDenial(read.actor, project_id);
  if (denial) throw new ServiceError('PolicyNotAuthorized', denial);
  return instance?.user_data ? toBase64(instance.user_data) : null;
}

/** Even an operator has to be working in the project. */
export function userDataDenial(actor: Actor, projectId: string): string | undefined {
  if (actor.projectId === projectId && !denialReason(actor, 'policy:write')) return undefined;
  return "Only members of the interface's project can see its user data.";
}

export function presentInstance(interface_id: string, row: Row | null): Instance {
  return {
    interface_id,
    instance_id: row?.instance_id ?? null,
    hostname: row?.hostname ?? null,
    availability_zone: row?.availability_zone ?? null,
    ssh_keys: row?.ssh_keys ?? [],
    user_data_bytes: row?.user_data?.length ?? 0,
    revision_number: row?.revision_number ?? 0,
  };
}

/** For the host's agent alone, since it holds the user data. */
export function toServed(row: Row): InstanceData {
  return {
    id: row.instance_id ?? undefined,
    hostname: row.hostname ?? undefined,
    availabilityZone: row.availability_zone ?? undefined,
    sshKeys: row.ssh_keys,
    userDataBase64: row.user_data ? toBase64(row.user_data) : undefined,
  };
}

async function findInterface(
  read: Read,
  id: string,
): Promise<{ id: string; project_id: string; instance: Row | null }> {
  authorize(read, 'policy:read');
  const row = await read.db.interface.findFirst({
    where: { ...byId(id), ...ownedBy(read.actor) },
    select: { id: true, project_id: true, instance: true },
  });
  return row ?? notFound('Interface', id);
}
