import { createHash } from 'node:crypto';

import type { Setup } from '@/lib/analysis/impact/cohorts';
import { loadMoved } from '@/lib/analysis/impact/load-cohorts';
import { anyOf, kysely } from '@/lib/db/query';
import type { ChangeListener } from '@/lib/model/context';
import type { Interface } from '@/lib/model/schemas/interfaces';
import { groupBy } from '@/lib/policy/group-by';

/** Equal for the interfaces of one project that are in the same groups; empty for no group. */
export function combinationOf(
  port: Pick<Interface, 'project_id' | 'security_groups'> | undefined,
): string {
  if (!port?.security_groups.length) return '';
  const members = [port.project_id, ...port.security_groups.toSorted()].join();
  return createHash('md5').update(members).digest('hex');
}

/**
 * Counts interfaces by their combination of groups, so that a preview never has to read them. One
 * that is shut, on a network that is, in quarantine or in monitor mode feels no change to its groups and is not counted.
 */
export const countCombinations: ChangeListener = async ({ db }, changes) => {
  const moves = (await loadMoved(db, changes))
    .map(({ id, projectId: project_id, before, after }) => {
      const of = (setup?: Setup): string =>
        combinationOf({
          project_id,
          security_groups: setup?.portSecurity && !setup.quarantine ? [...setup.groupIds] : [],
        });
      return { id, project_id, after, left: of(before), joined: of(after) };
    })
    .filter(({ left, joined }) => left !== joined);

  for (const same of groupBy(moves, ({ left, joined }) => `${left} ${joined}`).values()) {
    const [{ project_id, after, left, joined }] = same;
    const count = same.length;
    if (left) {
      const where = { id: left };
      await db.combination.updateMany({ where, data: { interface_count: { decrement: count } } });
      await db.combination.deleteMany({ where: { ...where, interface_count: 0 } });
    }
    const query = kysely(db);
    const ids = same.map(({ id }) => id);
    await query
      .updateTable('interfaces')
      .set({ combination: joined })
      .where('id', '=', anyOf(ids))
      .execute();
    if (!joined) continue;
    await db.combination.upsert({
      where: { id: joined },
      create: {
        id: joined,
        project_id,
        group_ids: [...(after?.groupIds ?? [])],
        interface_count: count,
      },
      update: { interface_count: { increment: count } },
    });
  }
};
