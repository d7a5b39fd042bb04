import type { Prisma } from '@/lib/db/database';
import { inBatches } from '@/lib/db/query';
import type { Write } from '@/lib/model/context';
import type { Applied } from '@/lib/model/schemas/manifests';
import { quoted } from '@/lib/policy/parsed';

export async function recordOrigins(
  { db }: Write,
  origins: readonly Prisma.OriginModel[],
): Promise<void> {
  await inBatches(origins, async (data) => {
    await db.origin.deleteMany({ where: { object_id: { in: data.map((row) => row.object_id) } } });
    await db.origin.createMany({ data });
  });
}

/** The set that takes an object over may prune it next, so that counts as a difference. */
export function withTakeover(
  applied: Applied,
  origin: Prisma.OriginModel | undefined,
  set: string | undefined,
): Applied {
  if (!set || !origin?.set_name || origin.set_name === set) return applied;
  const details = [...(applied.details ?? []), `~ moves from set ${quoted(origin.set_name)}`];
  return { ...applied, result: 'configured', details };
}
