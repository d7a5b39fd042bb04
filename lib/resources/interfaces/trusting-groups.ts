import { visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';

/** The visible groups whose rules name one of these: their members feel a change of its members. */
export async function groupsTrusting({ db, actor }: Read, groupIds: string[]): Promise<string[]> {
  const groups = await db.securityGroup.findMany({
    where: { ...visibleTo(actor), rules: { some: { remote_group_id: { in: groupIds } } } },
    select: { id: true },
  });
  return groups.map(({ id }) => id);
}
