import type { Write } from '@/lib/model/context';

import { hostLock } from '../hosts/read';

/** Locked to add a rack switch or to change an operator policy, and pinned by whoever relies on knowing them all. */
export const SWITCH_LIST_LOCK = 'rack-switches';

/**
 * Locks the switches whose load this write changes, and pins the others. The pins matter: a write
 * that grows a group cannot see an interface that is just now being bound with it, so one of the
 * two must wait, and then sees the other. Always in one order, which keeps deadlocks rare.
 */
export async function holdSwitches(
  write: Write,
  changedIds: () => Promise<readonly (string | null)[]>,
): Promise<void> {
  await write.pin(SWITCH_LIST_LOCK);
  const switches = await write.db.host.findMany({
    where: { rack_switch: { isNot: null } },
    select: { id: true, name: true },
    orderBy: { name: 'asc' },
  });
  if (switches.length === 0) return;

  const changed = await changedIds();
  for (const { id, name } of switches) {
    await (changed.includes(id) ? write.lock(hostLock(name)) : write.pin(hostLock(name)));
  }
  // While this waited, more may have come to depend on what it changes.
  const changedNow = await changedIds();
  for (const { id, name } of switches) {
    if (changedNow.includes(id)) await write.lock(hostLock(name));
  }
}
