import { type ObjectKey, objectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import { anyOf, arrayOf, kysely } from '@/lib/db/query';
import { idsByKind, selectAffected } from '@/lib/model/affected-by';
import type { Subject } from '@/lib/model/subject';
import { groupBy } from '@/lib/policy/group-by';

import type { Step } from './follower';
import { Tally } from './tally';
import type { BackendParts, Status } from './types';

/** Keeps a group that drops nothing on some of its members from reading as enforced. */
export class MonitoredInterfaces {
  private readonly groupsOf = new Map<string, string[]>();
  private readonly members = new Tally<string>();
  /** For each group with such members, the port groups and address groups that its rules name. */
  private readonly sourcesOf = new Map<string, Set<ObjectKey>>();

  constructor({ follower }: BackendParts) {
    follower.feed((db, step) => this.load(db, step));
  }

  qualify(subject: Subject, status: Status): Status {
    const isOwn = subject.kind === 'interface';
    const isInPlace =
      status.state === 'enforced' ||
      (isOwn && status.state === 'applied' && status.lagging.length === 0);
    const count = isInPlace && this.groupsOf.size > 0 ? this.countBehind(subject) : 0;
    if (count === 0) return status;
    const which = isOwn
      ? 'It is'
      : count === 1
        ? 'One of its interfaces is'
        : `${count} of its interfaces are`;
    const reason = `${which} in monitor mode, where security groups drop nothing. ${status.reason}`;
    return { ...status, state: 'monitoring', reason };
  }

  private countBehind({ kind, id }: Subject): number {
    if (kind === 'interface') return this.groupsOf.has(id) ? 1 : 0;
    if (kind === 'security_group') return this.members.under(id).size;
    const groups = [...this.sourcesOf].filter(([, sources]) => sources.has(objectKey(kind, id)));
    return new Set(groups.flatMap(([group]) => [...this.members.under(group).keys()])).size;
  }

  private async load(db: Db, { changed }: Step): Promise<() => void> {
    const ids = changed && idsByKind(changed);
    const query = kysely(db)
      .selectFrom('interfaces')
      .select('id')
      .select((eb) =>
        arrayOf(
          eb
            .selectFrom('memberships')
            .select('security_group_id')
            .whereRef('interface_id', '=', 'id'),
        ).as('groups'),
      )
      .where('enforcement_mode', '=', 'monitor')
      .where('quarantined_at', 'is', null);
    const rows = await selectAffected(query, ids, { interface: 'id' });
    const rewritten = ids?.rule_set.filter((id) => this.sourcesOf.has(id)) ?? [];
    const groups = [...new Set([...rewritten, ...rows.flatMap((row) => row.groups)])];
    const named = groupBy(await loadSources(db, groups), (rule) => rule.security_group_id);
    return () => {
      for (const id of ids?.interface ?? [...this.groupsOf.keys()]) this.set(id, undefined);
      for (const row of rows) this.set(row.id, row.groups);
      for (const group of groups) {
        const keys = (named.get(group) ?? []).flatMap(
          ({ port_group_id, remote_address_group_id }) => [
            objectKey('port_group', port_group_id ?? ''),
            objectKey('address_group', remote_address_group_id ?? ''),
          ],
        );
        if (this.members.under(group).size > 0) this.sourcesOf.set(group, new Set(keys));
      }
    };
  }

  private set(id: string, groups: string[] | undefined): void {
    for (const group of this.groupsOf.get(id) ?? []) {
      this.members.add(group, id, -1);
      if (this.members.under(group).size === 0) this.sourcesOf.delete(group);
    }
    for (const group of groups ?? []) this.members.add(group, id, 1);
    if (groups) this.groupsOf.set(id, groups);
    else this.groupsOf.delete(id);
  }
}

async function loadSources(
  db: Db,
  groupIds: string[],
): Promise<
  {
    security_group_id: string;
    port_group_id: string | null;
    remote_address_group_id: string | null;
  }[]
> {
  if (groupIds.length === 0) return [];
  return kysely(db)
    .selectFrom('securitygrouprules')
    .select(['security_group_id', 'port_group_id', 'remote_address_group_id'])
    .distinct()
    .where('security_group_id', '=', anyOf(groupIds))
    .execute();
}
