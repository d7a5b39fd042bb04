import { visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { Subject } from '@/lib/model/subject';

import { policiesVisibleTo } from '../operator-policies/read';

/** The visible groups whose rules name one of these: their members feel a change of its members. */
export async function groupsTrusting({ db, actor }: Read, groupIds: string[]): Promise<string[]> {
  const groups = await db.securityGroup.findMany({
    where: { ...visibleTo(actor), rules: { some: { remote_group_id: { in: groupIds } } } },
    select: { id: true },
  });
  return groups.map(({ id }) => id);
}

/** The groups and operator policies whose rules name one of these, and whether there are more than the actor may see. */
export async function subjectsTrusting(
  read: Read,
  groupIds: string[],
): Promise<{ visible: Subject[]; hasHidden: boolean }> {
  const { db, actor } = read;
  const where = { rules: { some: { remote_group_id: { in: groupIds } } } };
  const policies = await db.operatorPolicy.findMany({
    where: { ...where, ...policiesVisibleTo(actor) },
    select: { id: true },
  });
  const visible: Subject[] = [
    ...(await groupsTrusting(read, groupIds)).map(
      (id) => ({ kind: 'security_group', id }) as const,
    ),
    ...policies.map(({ id }) => ({ kind: 'operator_policy', id }) as const),
  ];
  const all =
    (await db.securityGroup.count({ where })) + (await db.operatorPolicy.count({ where }));
  return { visible, hasHidden: all > visible.length };
}
