import { sql, type SqlBool } from 'kysely';
import type { Db } from '@/lib/db/database';
import { anyOf, kysely, textArray } from '@/lib/db/query';
import { authorize, byId, notFound, ownedBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { ShownConversation, Traffic, TrafficQuery } from '@/lib/model/schemas/traffic';
import { formatPrefix } from '@/lib/policy/prefix';
import { SCTP, TCP, UDP } from '@/lib/policy/protocol';
import { listGaps } from './gaps';
import { presentConversations } from './present';
import { type ConversationRow, HOUR_MS, keptSince, MINUTE_MS, startOf } from './stored';

export type TrafficFilters = Omit<TrafficQuery, 'limit'> &
  Partial<Pick<ConversationRow, 'project_id' | 'shape' | 'is_answered'>> & {
    interface_ids?: readonly string[];
    /** Unlike `remote_ip`, these find no row whose prefix only holds them. */
    remotes?: readonly string[];
  };

export interface TrafficPage {
  rows: ShownConversation[];
  next: TrafficQuery['cursor'];
}

export async function listTraffic(read: Read, query: TrafficQuery): Promise<Traffic> {
  const { rows, next } = await loadTrafficPage(read, query);
  const next_cursor = next ? `${next.lastSeen.getTime()}_${next.id}` : null;
  return { traffic: rows, next_cursor, ...(await listGaps(read, query)) };
}

/** With the connections of the period that was asked for. */
export async function loadTrafficPage(read: Read, query: TrafficQuery): Promise<TrafficPage> {
  const found = await loadConversations(read, query, query.limit + 1);
  const last = found.length > query.limit ? found[query.limit - 1] : undefined;
  const rows = await countedSince(read.db, found.slice(0, query.limit), query.since);
  return {
    rows: await presentConversations(read, rows),
    next: last && { lastSeen: last.last_seen, id: last.id },
  };
}

/** Those of the actor's own interfaces, the most recent first. Their connections are counted from their first. */
export async function loadConversations(
  read: Read,
  filters: TrafficFilters,
  limit: number,
): Promise<ConversationRow[]> {
  await requireScope(read, filters);
  const { interface_id, security_group_id, verdict, direction, protocol, port, remote_ip, cursor } =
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
    .where((eb) => eb.and({ project_id, interface_id, verdict, direction, shape, is_answered }))
    .orderBy('last_seen', 'desc')
    .orderBy('id', 'desc');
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
  if (cursor) {
    query = query
      .where('last_seen', '<=', cursor.lastSeen)
      .where((eb) => eb('last_seen', '<', cursor.lastSeen).or('id', '<', cursor.id));
  }
  return query.limit(limit).execute();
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
