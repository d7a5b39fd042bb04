import { type CompiledKind, splitKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';

import type { Change, Write } from '../context';
import { netChanges, statesOf } from '../impact/changed';
import { keysOf } from '../listeners/outbox';
import { together } from '../together';

/** Pinned with any shared object, and locked in place of more of them than PostgreSQL has room for. */
const EVERY_SHARED_OBJECT = 'guardrail check';
export const MOST_LOCKS = 100;

interface Claim {
  key: string;
  /** The write changes it, where otherwise the check only reads it. */
  isChanged: boolean;
}

/** The ids from which all that a check reads can be found. */
interface Leads {
  /** Groups whose rules or name changed. */
  groups: string[];
  portGroups: string[];
  addressGroups: string[];
  /** Groups whose members' addresses changed. */
  memberSets: string[];
  /** Those that were shut or opened. */
  networks: string[];
  /** The groups of the interfaces that changed. */
  joined: string[];
  projects: string[];
}

/**
 * Keeps out, until the commit, every write that could break a guardrail together with this one.
 * A project's own writes already take turns, and another's reach its interfaces only through a
 * shared object. So it is enough to lock those that change, and to pin those that the check reads.
 */
export async function holdSharedObjects(write: Write, changes: readonly Change[]): Promise<void> {
  const leads = leadsOf(changes);
  const held = new Map<string, boolean>();
  const isMissing = ({ key, isChanged }: Claim): boolean =>
    !held.has(key) || (isChanged && !held.get(key));

  let claims = await findClaims(write.db, leads);
  while (claims.some(isMissing)) {
    if (claims.length > MOST_LOCKS) return write.lock(EVERY_SHARED_OBJECT);
    const missing = claims.filter(isMissing);
    const taking = [
      write.pin(EVERY_SHARED_OBJECT),
      ...missing.map(({ key, isChanged }) => write[isChanged ? 'lock' : 'pin'](`guardrail ${key}`)),
    ];
    for (const { key, isChanged } of missing) held.set(key, isChanged);
    // A write that this one waited for may have led it to more.
    [, claims] = await together([together(taking), findClaims(write.db, leads)]);
  }
}

function leadsOf(changes: readonly Change[]): Leads {
  const keys = [...new Set(changes.flatMap(keysOf))].map(splitKey);
  const distinct = (ids: string[]): string[] => [...new Set(ids)];
  const idsOf = (...kinds: CompiledKind[]): string[] =>
    distinct(keys.flatMap(({ kind, id }) => (kinds.includes(kind) ? id : [])));
  const ports = netChanges(changes, 'interface').flatMap(statesOf);
  return {
    groups: idsOf('security_group', 'rule_set'),
    portGroups: idsOf('port_group'),
    addressGroups: idsOf('address_group'),
    memberSets: idsOf('member_set'),
    networks: netChanges(changes, 'network').flatMap(({ id, before, after }) =>
      before?.admin_state_up === after?.admin_state_up ? [] : id,
    ),
    joined: distinct(ports.flatMap((port) => port.security_groups)),
    projects: distinct(changes.flatMap(({ projectId }) => projectId ?? [])),
  };
}

/**
 * In one order, which keeps deadlocks rare. A group counts as changed when anything that its rules
 * name does, since that may be private. A borrowed network decides which interfaces are running.
 */
function findClaims({ sql }: Db, leads: Leads): Promise<Claim[]> {
  const { groups, portGroups, addressGroups, memberSets, networks, joined, projects } = leads;
  return sql<Claim>`
    WITH touched AS (
      SELECT unnest(${groups}::text[]) AS id
      UNION SELECT security_group_id FROM securitygrouprules
      WHERE port_group_id = ANY(${portGroups}::text[])
        OR remote_address_group_id = ANY(${addressGroups}::text[])
        OR remote_group_id = ANY(${memberSets}::text[])
    ), checked AS (
      SELECT id FROM touched
      UNION SELECT unnest(${joined}::text[])
      UNION SELECT unnest(group_ids) FROM combinations
      WHERE group_ids && ARRAY(SELECT id FROM touched)
      UNION SELECT security_group_id FROM memberships WHERE interface_id = ANY(ARRAY(
        SELECT id FROM interfaces WHERE network_id = ANY(${networks}::text[])))
    ), claims (kind, id, is_changed) AS (
      SELECT 'rules', id, true FROM touched
      UNION ALL SELECT 'source', unnest(
        ${portGroups}::text[] || ${addressGroups}::text[] || ${memberSets}::text[]), true
      UNION ALL SELECT 'network', unnest(${networks}::text[]), true
      UNION ALL SELECT 'rules', id, false FROM checked
      UNION ALL SELECT DISTINCT 'source', source, false
      FROM securitygrouprules,
        unnest(ARRAY[port_group_id, remote_address_group_id, remote_group_id]) source
      WHERE security_group_id = ANY(ARRAY(SELECT id FROM checked))
        AND coalesce(port_group_id, remote_address_group_id, remote_group_id) IS NOT NULL
      UNION ALL SELECT 'network', object_id, false FROM network_rbacs
      WHERE EXISTS (
        SELECT FROM interfaces WHERE network_id = object_id AND project_id = ANY(${projects}::text[]))
    )
    SELECT kind || ' ' || id AS key, bool_or(is_changed) AS "isChanged" FROM claims
    WHERE id IN (SELECT object_id FROM rbac_policies)
    GROUP BY 1 ORDER BY 1`;
}
