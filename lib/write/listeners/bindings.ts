import type { Prisma } from '@/lib/db/database';
import { affectedBy } from '@/lib/model/affected-by';
import { keysOf } from '@/lib/model/change';
import type { ChangeListener } from '@/lib/model/context';
import { holdSwitches } from '@/lib/resources/binding/locks';
import { revalidate } from '@/lib/resources/binding/revalidate';

/** Refuses a write that the drivers of some bound interface could no longer enforce. */
export const keepBindingsEnforced: ChangeListener = async (write, changes) => {
  const keys = changes.flatMap(keysOf);
  if (keys.length === 0) return;
  // A group's change never selects its members on OVN or Open vSwitch, however many they are.
  const reached = async (): Promise<Prisma.BindingWhereInput> => {
    const { changed, groupIds, policyIds } = await affectedBy(write.db, keys);
    const memberships = { some: { security_group_id: { in: groupIds } } };
    return {
      OR: [
        { interface_id: { in: changed.interface } },
        { depends_on_rules: true, interface: { memberships } },
        // Whom a policy bound before the write is no longer known, and only rack switches have a budget.
        ...(policyIds.length > 0 ? [{ depends_on_rules: true, switch_id: { not: null } }] : []),
      ],
    };
  };
  await holdSwitches(write, async () => {
    const where = { ...(await reached()), depends_on_rules: true };
    const rows = await write.db.binding.groupBy({ by: ['switch_id'], where });
    return rows.map(({ switch_id }) => switch_id);
  });
  await revalidate(write, await reached());
};
