import type { Prisma } from '@/lib/db/database';
import { ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { unshuttable } from '@/lib/resources/common/placement';

export interface Named {
  id: string;
  name: string;
  /** Given when it is not the project that the viewer is working in. */
  otherProjectName?: string;
}

/** Selects what `named` needs. */
export const LABELS = {
  id: true,
  name: true,
  project: { select: { id: true, name: true } },
} as const;

export function named({ actor }: Read, { id, name, project }: Named & { project: Named }): Named {
  return { id, name, otherProjectName: project.id === actor.projectId ? undefined : project.name };
}

/** Selects the actor's interfaces that carry traffic: they and their networks are up, or cannot be shut. */
export async function running({ actor, db }: Read): Promise<Prisma.InterfaceWhereInput> {
  const up = { admin_state_up: true, network: { admin_state_up: true } };
  return { ...ownedBy(actor), AND: { OR: [up, await unshuttable(db)] } };
}

/** Selects the security groups that such interfaces are in. */
export async function inForce(read: Read): Promise<Prisma.SecurityGroupWhereInput> {
  return { memberships: { some: { interface: await running(read) } } };
}
