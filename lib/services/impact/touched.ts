import type { Db } from '@/lib/db/database';

import type { Change } from '../context';
import { netChanges, statesOf } from './changed';
import { groupsWithOtherAddresses } from './moved-addresses';

/** A group whose rules may mean something else now. */
export interface TouchedGroup {
  id: string;
  project_id: string;
}

export interface Touching {
  groups: Promise<TouchedGroup[]>;
  /** Where only rules changed, their groups' ids are known without waiting for the database. */
  knownIds?: string[];
}

export function findTouchedGroups(db: Db, changes: readonly Change[]): Touching {
  const idsOf = (kind: 'port_group' | 'address_group'): string[] =>
    netChanges(changes, kind).flatMap(({ id, before, after }) => (before && after ? id : []));
  const withOtherMembers = netChanges(changes, 'interface').flatMap(groupsWithOtherAddresses);
  const withOtherRules = netChanges(changes, 'rule')
    .flatMap(statesOf)
    .map((rule) => rule.security_group_id);
  const [groupIds = [], ...sources] = [
    withOtherRules,
    idsOf('port_group'),
    idsOf('address_group'),
    withOtherMembers,
  ].map((ids) => [...new Set(ids)]);
  const knownIds = sources.flat().length === 0 ? groupIds : undefined;
  if (knownIds?.length === 0) return { groups: Promise.resolve([]), knownIds };

  const [portGroups, addressGroups, remoteGroups] = sources;
  const groups = db.sql<TouchedGroup>`
    SELECT id, project_id FROM securitygroups
    WHERE id = ANY(${groupIds}::text[] || ARRAY(
      SELECT DISTINCT security_group_id FROM securitygrouprules
      WHERE port_group_id = ANY(${portGroups}::text[])
        OR remote_address_group_id = ANY(${addressGroups}::text[])
        OR remote_group_id = ANY(${remoteGroups}::text[])))
    ORDER BY name`;
  return { groups, knownIds };
}
