import { type DeclaredShare, refuseAt } from '@/lib/formats/policy-manifests/read';
import { NAMED_KINDS } from '@/lib/formats/policy-manifests/schema';
import type { Write } from '@/lib/model/context';
import { SHARE_ACTION } from '@/lib/model/schemas/shares';
import { createShare } from '@/lib/resources/shares/write';

import type { Indexes, Kept } from './match';
import { inManifest } from './objects';

/** A share has no name: it is known by its object and its target. */
export async function applyShares(
  write: Write,
  shares: readonly DeclaredShare[],
  indexes: Indexes,
): Promise<Kept[]> {
  const { db, actor } = write;
  const applied = new Map<string, Kept>();
  for (const { source, of, reference, project } of shares) {
    const { field, object: object_type } = NAMED_KINDS[of];
    const object_id = indexes[of].resolve(reference, source, ['spec', field]);
    const target =
      (await db.project.findUnique({ where: { id: project } })) ??
      (await db.project.findUnique({ where: { name: project } }));
    const where = { object_id, target_project: target?.id ?? project };
    const held = await db.share.findFirst({ where: { ...where, project_id: actor.projectId } });
    const { id } =
      held ??
      (await inManifest(source, () =>
        createShare(write, { ...where, object_type, action: SHARE_ACTION }),
      ));
    if (applied.has(id)) refuseAt(source, ['spec'], 'is given twice');
    const result = held ? 'unchanged' : 'created';
    applied.set(id, { kind: 'Share', name: shareName(reference, project), id, result });
  }
  return [...applied.values()];
}

export function shareName(object: string, project: string): string {
  return `${object} with ${project}`;
}
