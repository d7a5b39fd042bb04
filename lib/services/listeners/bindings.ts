import { type CompiledKind, splitKey } from '@/lib/compile/object-key';
import type { Prisma } from '@/lib/db/database';

import { holdSwitches, SWITCH_LIST_LOCK } from '../binding/locks';
import { revalidate } from '../binding/revalidate';
import type { Change, ChangeListener, Write } from '../context';
import { together } from '../together';
import { keysOf } from './outbox';

/** Refuses a write that the drivers of some bound interface could no longer enforce. */
export const keepBindingsEnforced: ChangeListener = async (write, changes) => {
  const where = reachedBy(changes);
  if (!where || !(await mayReachAny(write, changes))) return;
  await holdSwitches(write, async () => {
    const rows = await write.db.binding.groupBy({
      by: ['switch_id'],
      where: { ...where, depends_on_rules: true },
    });
    return rows.map(({ switch_id }) => switch_id);
  });
  await revalidate(write, where);
};

/** Most installations have no rack switch, and one cheap question then spares the rest. */
async function mayReachAny(write: Write, changes: readonly Change[]): Promise<boolean> {
  const ids = changes.flatMap(({ kind, id }) =>
    ['interface', 'instance'].includes(kind) ? id : [],
  );
  const [, found] = await together([
    write.pin(SWITCH_LIST_LOCK),
    write.db.sql`
      SELECT WHERE EXISTS (SELECT FROM rack_switches)
        OR EXISTS (SELECT FROM bindings WHERE depends_on_rules)
        OR EXISTS (SELECT FROM bindings WHERE interface_id = ANY(${ids}::text[]))`,
  ]);
  return found.length > 0;
}

/** A change to a group never selects its members on OVN or Open vSwitch, however many they are. */
function reachedBy(changes: readonly Change[]): Prisma.BindingWhereInput | undefined {
  const keys = [...new Set(changes.flatMap(keysOf))].map(splitKey);
  const among = (kind: CompiledKind): { in: string[] } => ({
    in: keys.filter((key) => key.kind === kind).map(({ id }) => id),
  });
  const [interfaces, groups] = [among('interface'), among('rule_set')];
  const sources = {
    port_group_id: among('port_group'),
    remote_group_id: among('member_set'),
    remote_address_group_id: among('address_group'),
  };
  if ([interfaces, groups, ...Object.values(sources)].every((ids) => ids.in.length === 0)) {
    return undefined;
  }
  const reading = { OR: Object.entries(sources).map(([column, ids]) => ({ [column]: ids })) };
  const security_group = { OR: [{ id: groups }, { rules: { some: reading } }] };
  return {
    OR: [
      { interface_id: interfaces },
      { depends_on_rules: true, interface: { memberships: { some: { security_group } } } },
    ],
  };
}
