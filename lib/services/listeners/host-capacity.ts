import { isOperator } from '@/lib/auth/permissions';
import { compileAcl, MAX_RANGES_TIMES_ADDRESSES, TooLargeError } from '@/lib/compile/director/acl';
import { type CompiledKind, splitKey } from '@/lib/compile/object-key';
import { SPEC_LIMITS } from '@/lib/formats/port-security';
import { type Change, keysOf } from '@/lib/model/change';
import { requireReadable } from '@/lib/model/load-rules';
import { loadPolicySnapshot } from '@/lib/model/policy-snapshot';

import { BINDING_FAILED } from '../binding/schema';
import type { ChangeListener, Write } from '../context';
import { ServiceError } from '../errors';

/** A combination of groups that may be too large, with one interface that has it on a host. */
interface Suspect {
  group_ids: string[];
  project_id: string;
  id: string;
  name: string;
}

/** Refuses a write that would give an interface more than a host takes. Call it after `countCombinations`. */
export const keepWithinHostCapacity: ChangeListener = async (write, changes) => {
  for (const suspect of await findSuspects(write, changes)) {
    const policy = requireReadable(
      await loadPolicySnapshot(write.db, { security_group: suspect.group_ids }),
    );
    try {
      compileAcl(policy);
    } catch (error) {
      throw error instanceof TooLargeError ? refusal(write, suspect, error) : error;
    }
  }
};

/** Counts without merging, so it never counts too few, and only the rare large one is compiled. */
async function findSuspects({ db }: Write, changes: readonly Change[]): Promise<Suspect[]> {
  // A deletion is never refused: it is the way back under the limit.
  const keys = changes.flatMap((change) => (change.after ? keysOf(change) : [])).map(splitKey);
  if (keys.length === 0) return [];
  const ids = (kind: CompiledKind): string[] => [
    ...new Set(keys.flatMap((key) => (key.kind === kind ? key.id : []))),
  ];
  return db.$queryRaw<Suspect[]>`
    WITH reached AS (
      SELECT id, group_ids FROM combinations
      WHERE id IN (SELECT combination FROM interfaces WHERE id = ANY(${ids('interface')}::text[]))
        OR group_ids && ARRAY(
          SELECT DISTINCT security_group_id FROM securitygrouprules
          WHERE security_group_id = ANY(${ids('rule_set')}::text[])
            OR port_group_id = ANY(${ids('port_group')}::text[])
            OR remote_group_id = ANY(${ids('member_set')}::text[])
            OR remote_address_group_id = ANY(${ids('address_group')}::text[]))
    ), hosted AS MATERIALIZED (
      SELECT c.group_ids, one.* FROM reached c, LATERAL (
        SELECT i.project_id, i.id, i.name FROM interfaces i JOIN bindings b ON b.interface_id = i.id
        WHERE i.combination = c.id AND b.agent_id IS NOT NULL AND b.vif_type <> ${BINDING_FAILED}
        LIMIT 1) one
    ), rules AS (
      SELECT * FROM securitygrouprules
      WHERE security_group_id IN (SELECT unnest(group_ids) FROM hosted)
    ), sources AS MATERIALIZED (
      SELECT id, cardinality(addresses) AS count FROM address_groups
      WHERE id IN (SELECT remote_address_group_id FROM rules)
      UNION ALL
      SELECT security_group_id, count(*) FROM memberships JOIN (
        SELECT interface_id FROM fixed_ips UNION ALL SELECT interface_id FROM address_pairs
      ) addresses USING (interface_id)
      WHERE security_group_id IN (SELECT remote_group_id FROM rules) GROUP BY 1
    ), ranges AS MATERIALIZED (
      SELECT port_group_id AS id, count(*) FROM security_groups_port_ranges
      WHERE port_group_id IN (SELECT port_group_id FROM rules) GROUP BY 1
    ), sizes AS (
      SELECT r.security_group_id AS id, sum(coalesce(p.count, 1)) AS ranges,
        sum(coalesce(p.count, 1) * coalesce(s.count, 1)) AS pairs
      FROM rules r LEFT JOIN ranges p ON p.id = r.port_group_id
      LEFT JOIN sources s ON s.id = coalesce(r.remote_group_id, r.remote_address_group_id)
      GROUP BY 1
    )
    SELECT h.* FROM hosted h, unnest(h.group_ids) member JOIN sizes ON sizes.id = member
    GROUP BY h.group_ids, h.project_id, h.id, h.name
    HAVING sum(ranges) > ${SPEC_LIMITS.rulesInDirection} OR sum(pairs) > ${MAX_RANGES_TIMES_ADDRESSES}`;
}

function refusal({ actor }: Write, { project_id, id, name }: Suspect, cause: Error): ServiceError {
  if (!isOperator(actor) && project_id !== actor.projectId) {
    const message =
      'After this change, an interface in another project would have more rules than its host takes.';
    return new ServiceError('NotEnforceable', message);
  }
  const message = `After this change, interface ${name || id} could not be enforced. ${cause.message} Use fewer port ranges, or wider prefixes.`;
  const blockers = [{ kind: 'interface' as const, id, name }];
  return new ServiceError('NotEnforceable', message, { blockers });
}
