import { type SelectQueryBuilder, sql, type SqlBool } from 'kysely';
import type { Db } from '@/lib/db/database';
import { anyOf, kysely, type Tables, textArray } from '@/lib/db/query';
import { authorize, byId, notFound, ownedBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { TrafficQuery } from '@/lib/model/schemas/traffic';
import { formatPrefix } from '@/lib/policy/prefix';
import { SCTP, TCP, UDP } from '@/lib/policy/protocol';
import { type ConversationRow, HOUR_MS, keptSince, MINUTE_MS, startOf } from './stored';

export type TrafficFilters = Omit<TrafficQuery, 'limit'> &
  Partial<Pick<ConversationRow, 'project_id' | 'shape' | 'is_answered'>> & {
    interface_ids?: readonly string[];
    /** Unlike `remote_ip`, these find no row whose prefix only holds them. */
    remotes?: readonly string[];
  };

/** Those of the actor's own interfaces, the most recent first. Their connections are counted from their first. */
export async function loadConversations(
  read: Read,
  filters: TrafficFilters,
  limit: number,
): Promise<ConversationRow[]> {
  const { query } = await selectConversations(read, filters);
  return query.orderBy('last_seen', 'desc').orderBy('id', 'desc').limit(limit).execute();
}

/** Those of the actor's own interfaces, in no order. The query is wrapped, since it cannot be awaited. */
export async function selectConversations(
  read: Read,
  filters: TrafficFilters,
): Promise<{ query: SelectQueryBuilder<Tables, 'conversations', ConversationRow> }> {
  await requireScope(read, filters);
  const { interface_id, security_group_id, verdict, direction, protocol, port, remote_ip } =
    filters;
  const { shape, is_answered, interface_ids, remotes } = filters;
  const project_id = ownedBy(read.actor).project_id ?? filters.project_id;
  let query = kysely(read.db)
    .selectFrom('conversations')
    .selectAll()
    .where((eb) =>
      eb.exists(
        eb
          .selectFrom('interfaces')
          .select('interfaces.id')
          .whereRef('interfaces.id', '=', 'interface_id'),
      ),
    )
    .where('last_seen', '>=', filters.since ?? keptSince())
    .where((eb) => eb.and({ project_id, interface_id, verdict, direction, shape, is_answered }));
  if (security_group_id) {
    query = query.where('interface_id', 'in', (eb) =>
      eb
        .selectFrom('memberships')
        .select('memberships.interface_id')
        .where('security_group_id', '=', security_group_id),
    );
  }
  if (interface_ids) query = query.where('interface_id', '=', anyOf(interface_ids));
  if (remotes) query = query.where('remote', '=', sql<string>`ANY(${textArray(remotes)}::inet[])`);
  // Assorted traffic may be of any protocol.
  if (protocol !== undefined)
    query = query.where((eb) => eb('protocol', '=', protocol).or('protocol', 'is', null));
  if (port !== undefined) {
    query = query
      .where('first_place', '<=', port)
      .where((eb) =>
        // The userspace datapath tracks SCTP without its ports.
        eb('last_place', '>=', port).or(eb.and({ protocol: SCTP, last_place: 0 })),
      )
      .where((eb) => eb('protocol', 'in', [TCP, UDP, SCTP]).or('protocol', 'is', null));
  }
  if (remote_ip)
    query = query.where('remote', '&&', sql<string>`${formatPrefix(remote_ip)}::text::inet`);
  return { query };
}

/** A bucket that the period begins in counts whole. */
export async function countedSince(
  db: Db,
  rows: ConversationRow[],
  since = keptSince(),
): Promise<ConversationRow[]> {
  const ids = rows.flatMap(({ id, first_seen }) => (first_seen < since ? id : []));
  if (ids.length === 0) return rows;
  const query = kysely(db);
  const bucketsOf = (table: 'traffic_minutes' | 'traffic_hours', spanMs: number) =>
    query
      .selectFrom(table)
      .select(['conversation_id', 'connections'])
      .where(sql<SqlBool>`conversation_id = ANY(${ids}::text[]::uuid[])`)
      .where('start', '>=', startOf(spanMs, since.getTime()));
  const sums = await query
    .selectFrom(
      bucketsOf('traffic_minutes', MINUTE_MS)
        .unionAll(bucketsOf('traffic_hours', HOUR_MS))
        .as('buckets'),
    )
    .select(['conversation_id', (eb) => eb.fn.sum<number>('connections').as('connections')])
    .groupBy('conversation_id')
    .execute();
  const counts = new Map(
    sums.map(({ conversation_id, connections }) => [conversation_id, connections]),
  );
  return rows.map((row) =>
    row.first_seen < since ? { ...row, connections: counts.get(row.id) ?? 0 } : row,
  );
}

async function requireScope(
  read: Read,
  { interface_id, security_group_id }: TrafficFilters,
): Promise<void> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  if (
    interface_id &&
    !(await db.interface.count({ where: { ...byId(interface_id), ...ownedBy(actor) } }))
  ) {
    notFound('Interface', interface_id, 'interface_id');
  }
  if (
    security_group_id &&
    !(await db.securityGroup.count({ where: { ...byId(security_group_id), ...visibleTo(actor) } }))
  ) {
    notFound('Security group', security_group_id, 'security_group_id');
  }
}
