import { z } from 'zod';

import { authorize, notFound, type Noun, ownedBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import type { ProjectSubject } from '@/lib/model/subject';
import { isStorable, listBriefly } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';

export const referenced = z.object({ id: z.string(), name: z.string(), project_id: z.string() });
export type Referenced = z.output<typeof referenced>;

const select = { id: true, name: true, project_id: true } as const;

interface Table {
  findMany(args: { where: object; select: typeof select }): Promise<Referenced[]>;
}

/**
 * Finds the one object that a reference stands for: an id, a bare name in the actor's own project,
 * or `project/name`. What the actor may not see is not found. `field` is named in a refusal.
 */
export async function resolveReference(
  read: Read,
  kind: ProjectSubject['kind'],
  reference: string,
  field = 'reference',
): Promise<Referenced> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  const sources: Record<ProjectSubject['kind'], [Noun, Table, object]> = {
    address_group: ['Address group', db.addressGroup, visibleTo(actor)],
    interface: ['Interface', db.interface, ownedBy(actor)],
    network: ['Network', db.network, ownedBy(actor)],
    port_group: ['Port group', db.portGroup, visibleTo(actor)],
    security_group: ['Security group', db.securityGroup, visibleTo(actor)],
  };
  const [noun, table, scope] = sources[kind];
  if (reference === '' || !isStorable(reference)) notFound(noun, reference, field);

  const where = { AND: [scope, { OR: await readingsOf(read, reference) }] };
  const found = await table.findMany({ where, select });
  const byId = found.find(({ id }) => id === reference);
  if (byId) return byId;
  if (found.length > 1) {
    const ids = listBriefly(found.map(({ id }) => id).sort());
    const message = `${noun} ${quoted(reference)} is ambiguous. Use one of these ids: ${ids}.`;
    throw fieldError('Conflict', field, message);
  }
  return found[0] ?? notFound(noun, reference, field);
}

/** An object's name may hold a slash and a project's may not, so `a/b` can be read in two ways. */
async function readingsOf({ db, actor }: Read, reference: string): Promise<object[]> {
  const readings = [{ id: reference }, { name: reference, project_id: actor.projectId }];
  const [, owner, name] = /^([^/]+)\/(.+)$/s.exec(reference) ?? [];
  if (!owner) return readings;
  const projects = await db.project.findMany({ where: { OR: [{ name: owner }, { id: owner }] } });
  return [...readings, { name, project_id: { in: projects.map(({ id }) => id) } }];
}
