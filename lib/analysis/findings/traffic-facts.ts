import { type Expression, expressionBuilder, sql, type SqlBool } from 'kysely';
import type { Db } from '@/lib/db/database';
import { anyOf, kysely, type Tables } from '@/lib/db/query';
import { relativeTime } from '@/lib/formats/relative-time';
import { endsOf } from '@/lib/formats/traffic-wording';
import type { Read } from '@/lib/model/context';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import type { ShownConversation } from '@/lib/model/schemas/traffic';
import type { Drift, TrafficFacts } from '@/lib/policy/findings/types';
import { groupBy } from '@/lib/policy/group-by';
import { compareRanges } from '@/lib/policy/port-set';
import { edgesOf, meets } from '@/lib/policy/sets/edges';
import { presentConversations } from '@/lib/traffic/present';
import { DAY_MS, KEPT_DAYS, keptSince } from '@/lib/traffic/stored';
import { loadWatchfulness } from '@/lib/traffic/use';
import type { ProjectInventory } from './inventory';

/** For each project, so that one project's never hide another's. */
const DRIFT_LISTED = 100;

/** Adds to each inventory what the recorded traffic says of it. */
export async function withTrafficFacts(
  read: Read,
  inventories: readonly ProjectInventory[],
): Promise<ProjectInventory[]> {
  const drift = await loadDrift(
    read,
    inventories.map(({ project }) => project.id),
  );
  const unused = await loadUnused(read, inventories);
  return inventories.map((inventory) => ({
    ...inventory,
    traffic: { ...unused, drift: drift.get(inventory.project.id) ?? [] },
  }));
}

async function loadUnused(
  read: Read,
  inventories: readonly ProjectInventory[],
): Promise<Omit<TrafficFacts, 'drift'>> {
  const { db } = read;
  const halfway = new Date(Date.now() - (KEPT_DAYS / 2) * DAY_MS);
  if (!(await db.watchPeriod.findFirst({ where: { started_at: { lt: halfway } } }))) {
    return { unusedRules: new Map(), unusedEntries: new Map(), watched: new Map() };
  }

  const groupIds = inventories.flatMap(({ groups }) =>
    groups.flatMap(({ id, hasMembers }) => (hasMembers ? id : [])),
  );
  const rules = await kysely(db)
    .selectFrom('securitygrouprules as rule')
    .leftJoin('rule_use', 'rule_id', 'rule.id')
    .select(({ fn }) => ['rule.id', fn.max('last_used').as('last_used')])
    .where('security_group_id', '=', anyOf(groupIds))
    .where(isUnchangedSince(keptSince()))
    .groupBy('rule.id')
    .having(({ fn }) => fn.coalesce(fn.max('last_used'), sql<Date>`'-infinity'`), '<', keptSince())
    .execute();
  return {
    unusedRules: new Map(rules.map(({ id, last_used }) => [id, last_used])),
    unusedEntries: await loadUnusedEntries(
      db,
      inventories.flatMap(({ portGroups }) => portGroups.map(({ id }) => id)),
    ),
    watched: await loadWatchfulness(read, groupIds),
  };
}

/** A port or a peer that the rule came to admit later has had less time to be used. */
function isUnchangedSince(since: Date): Expression<SqlBool> {
  const eb = expressionBuilder<Tables & { rule: Tables['securitygrouprules'] }, 'rule'>();
  const later = [
    eb
      .selectFrom('security_groups_port_groups as ports')
      .select('ports.id')
      .whereRef('ports.id', '=', 'rule.port_group_id')
      .where('ports.updated_at', '>=', since),
    eb
      .selectFrom('address_groups as list')
      .select('list.id')
      .whereRef('list.id', '=', 'rule.remote_address_group_id')
      .where('list.updated_at', '>=', since),
    eb
      .selectFrom('memberships as peer')
      .select('peer.interface_id as id')
      .whereRef('peer.security_group_id', '=', 'rule.remote_group_id')
      .where('peer.addressed_at', '>=', since),
  ];
  return eb.and([
    eb('rule.updated_at', '<', since),
    ...later.map((each) => eb.not(eb.exists(each))),
  ]);
}

/** Where none was used, the rules themselves are reported. */
async function loadUnusedEntries(
  db: Db,
  portGroupIds: string[],
): Promise<TrafficFacts['unusedEntries']> {
  const since = keptSince();
  const settled = await kysely(db)
    .selectFrom('securitygrouprules as rule')
    .select('port_group_id')
    .where('port_group_id', '=', anyOf(portGroupIds))
    // An operator's rule needs its ports whether they are used or not.
    .where((eb) =>
      eb.not(
        eb.exists(
          eb
            .selectFrom('operator_rules as above')
            .select('above.id')
            .whereRef('above.port_group_id', '=', 'rule.port_group_id'),
        ),
      ),
    )
    .groupBy('port_group_id')
    .having(({ fn }) => fn<boolean>('bool_and', [isUnchangedSince(since)]))
    .execute();
  const groups = await db.portGroup.findMany({
    where: { id: { in: settled.flatMap(({ port_group_id }) => port_group_id ?? []) } },
    select: { id: true, ranges: true, rules: { select: { security_group_id: true } } },
  });
  const uses = groupBy(
    await db.portUse.findMany({
      where: { port_group_id: { in: groups.map(({ id }) => id) }, last_used: { gte: since } },
    }),
    (use) => use.port_group_id,
  );
  return new Map(
    groups.flatMap(({ id, ranges, rules }) => {
      const used = edgesOf(
        (uses.get(id) ?? []).map((use) => [use.first_port, use.last_port + 1] as const),
      );
      const entries = ranges
        .map(toRange)
        .filter(({ min, max }) => !meets(used, [min, max + 1]))
        .sort(compareRanges);
      const groupIds = [...new Set(rules.map((rule) => rule.security_group_id))];
      return entries.length < ranges.length ? [[id, { entries, groupIds }]] : [];
    }),
  );
}

async function loadDrift(read: Read, projectIds: string[]): Promise<Map<string, Drift[]>> {
  const ranked = kysely(read.db)
    .selectFrom('traffic_drift')
    .innerJoin('conversations', 'conversations.id', 'conversation_id')
    .innerJoin('interfaces', 'interfaces.id', 'interface_id')
    .selectAll('conversations')
    .select(({ fn }) => [
      'seen_at',
      fn
        .agg<number>('row_number')
        .over((over) => over.partitionBy('traffic_drift.project_id').orderBy('seen_at', 'desc'))
        .as('rank'),
    ])
    .where('traffic_drift.project_id', '=', anyOf(projectIds));
  const rows = await kysely(read.db)
    .selectFrom(ranked.as('ranked'))
    .selectAll()
    .where('rank', '<=', DRIFT_LISTED)
    .orderBy('rank')
    .execute();

  const shown = await presentConversations(read, rows);
  const found = rows.map(({ id, project_id, seen_at }, at) => {
    const row = shown[at] as ShownConversation;
    const [from, to] = endsOf(row);
    const text = `${from} to ${to} on ${row.service}, ${relativeTime(seen_at, Date.now())}`;
    return {
      id,
      project_id,
      interface: { id: row.interface_id, name: row.interface_name },
      wasDropped: row.verdict === 'dropped',
      text,
    };
  });
  return groupBy(found, (each) => each.project_id);
}
