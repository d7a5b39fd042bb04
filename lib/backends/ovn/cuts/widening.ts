import { groupBy } from '@/lib/policy/group-by';
import { isNoTraffic, subtractTraffic, unionTraffic } from '@/lib/policy/sets/traffic-set';

import type { Difference } from '../compare-row';
import type { DesiredState } from '../desired';
import type { LiveRows } from '../northbound';
import { aclTraffic, inAnyGroup, type RuleAcl } from './acl-traffic';

/**
 * Whether a group's new ACLs admit all that those they replace did, as when a rule joins a shared ACL.
 * Its members then lose nothing, and need not be looked at. No address set is read, so it may miss a yes.
 * Share `answers` among the groups of one write: a port group changes the same ACL in each of them.
 */
export function onlyWidens(
  group: string,
  live: LiveRows,
  desired: DesiredState,
  differing: ReadonlyMap<string, Difference>,
  answers = new Map<string, boolean>(),
): boolean {
  const wanted = desired.elementsOf(group, 'acls');
  const held = live.table('Port_Group').get(group)?.acls ?? new Set<string>();
  const replaced = [...held].flatMap((uuid) =>
    wanted.has(uuid) && !differing.has(uuid) ? [] : (live.table('ACL').get(uuid) ?? []),
  );
  const written = [...wanted.keys()].flatMap((uuid) => {
    const row = differing.has(uuid) ? desired.rows.get(uuid) : undefined;
    return row?.table === 'ACL' ? row.columns : [];
  });
  const successors = groupBy(written, peersOf);
  return [...groupBy<RuleAcl, string>(replaced, peersOf)].every(([peers, before]) => {
    const after = successors.get(peers);
    if (!after) return false;
    const question = JSON.stringify([before, after].map((acls) => acls.map(inAnyGroup)));
    const answer = answers.get(question) ?? admitAllOf(before, after);
    answers.set(question, answer);
    return answer;
  });
}

function admitAllOf(before: readonly RuleAcl[], after: readonly RuleAcl[]): boolean {
  const was = unionTraffic(before.map((acl) => aclTraffic(acl, wholeFamily).possibly));
  const is = unionTraffic(after.map((acl) => aclTraffic(acl, wholeFamily).surely));
  return isNoTraffic(subtractTraffic(was, is));
}

/** Equal for ACLs that read the same up to the end of their address set's name. */
function peersOf({ direction, action, match }: RuleAcl): string {
  return `${direction} ${action} ${/^.*\$\w+/s.exec(match)?.[0] ?? ''}`;
}

function wholeFamily(setName: string): string[] {
  return [setName.endsWith('4') ? '0.0.0.0/0' : '::/0'];
}
