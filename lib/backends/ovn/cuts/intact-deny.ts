import { type Acl, PRIORITY } from '@/lib/compile/ovn/acl';
import { adoptedSetUuid } from '@/lib/compile/ovn/link-services';
import { monitorSetUuid, slotOf } from '@/lib/compile/ovn/watch';

import type { DesiredState } from '../desired';
import type { LiveRows } from '../northbound';

/** Whether the live rows still drop what no rule admits. `differing` are those that the next write mends. */
export function isDenyIntact(
  live: LiveRows,
  desired: DesiredState,
  differing: Iterable<string>,
): boolean {
  const acls = live.table('ACL');
  const isAsWritten = (uuid: string, { direction, match, action }: Acl): boolean => {
    const acl = acls.get(uuid);
    return acl?.direction === direction && acl.match === match && acl.action === action;
  };
  const held = live.table('Port_Group').get(desired.installationId)?.acls;
  for (const { table, uuid, columns } of desired.defaultDeny.rows) {
    if (table !== 'ACL' || columns.priority !== PRIORITY.defaultDeny) continue;
    if (!held?.has(uuid) || !isAsWritten(uuid, columns)) return false;
  }
  for (const uuid of differing) {
    const [wanted, acl] = [desired.rows.get(uuid), acls.get(uuid)];
    if (wanted?.table !== 'ACL' || !acl || acl.action === 'drop') continue;
    const isFixed = wanted.needs && holdsFixedAcls(desired.installationId, wanted.needs);
    if (isFixed && !isAsWritten(uuid, wanted.columns)) return false;
  }
  return true;
}

/** No policy changes these Port_Groups' ACLs. One that differs was edited, and may pass anything. */
function holdsFixedAcls(installationId: string, holder: string): boolean {
  return (
    holder === installationId ||
    holder === adoptedSetUuid(installationId) ||
    holder === monitorSetUuid(installationId) ||
    slotOf(installationId, holder) !== undefined
  );
}
