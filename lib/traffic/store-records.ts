import { type Expression, type RawBuilder, sql } from 'kysely';

import type { Db } from '@/lib/db/database';
import { kysely, rowsOf } from '@/lib/db/query';
import { groupBy } from '@/lib/policy/group-by';
import { formatHostOrPrefix } from '@/lib/policy/prefix';
import { sumOf } from '@/lib/policy/sum-of';
import { coveringPrefix } from '@/lib/policy/traffic/conversation';

import type { Judged } from './attribute';
import { type ConversationRow, MINUTE_MS, startOf } from './stored';

/** An interface can be in a thousand groups that all admit one connection. */
const RULES_LISTED = 20;

export const greatest = <T>(a: Expression<T>, b: Expression<T>): RawBuilder<T> =>
  sql`GREATEST(${a}, ${b})`;
export const least = <T>(a: Expression<T>, b: Expression<T>): RawBuilder<T> =>
  sql`LEAST(${a}, ${b})`;

/** One statement may change a row only once. In one order, so that two servers do not deadlock. */
export function mergedBy<Item, Row>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  merge: (same: [Item, ...Item[]]) => Row,
): Row[] {
  return [...groupBy(items, keyOf)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, same]) => merge(same));
}

export const lastOf = (records: readonly { last: number }[]): Date =>
  new Date(records.reduce((latest, { last }) => Math.max(latest, last), 0));

export async function storeRecords(db: Db, records: readonly Judged[]): Promise<void> {
  if (records.length === 0) return;
  await storeConversations(
    db,
    mergedBy(records, ({ id }) => id, toRow),
  );
  await storeMinutes(
    db,
    records.filter(({ connections }) => connections > 0),
  );
  await storeDrift(
    db,
    records.filter(({ isDrift }) => isDrift),
  );
}

function toRow(same: [Judged, ...Judged[]]): ConversationRow {
  const { id, port, shape, direction, protocol, verdict, places, rules, partly } = same.at(
    -1,
  ) as Judged;
  const first_seen = new Date(Math.min(...same.map(({ first }) => first)));
  return {
    id,
    project_id: port.project_id,
    interface_id: port.id,
    shape,
    direction,
    protocol,
    remote: formatHostOrPrefix(same.map(({ remote }) => remote).reduce(coveringPrefix)),
    place: shape === 'single' || shape === 'many_peers' ? places[0] : null,
    first_place: Math.min(...same.map((each) => each.places[0])),
    last_place: Math.max(...same.map((each) => each.places[1])),
    verdict,
    is_answered: same.some(({ isAnswered }) => isAnswered),
    connections: sumOf(same, ({ connections }) => connections),
    first_seen,
    listed_at: first_seen,
    last_seen: lastOf(same),
    rule_ids: (rules.length > 0 ? rules : partly).slice(0, RULES_LISTED).map((rule) => rule.id),
  };
}

async function storeConversations(db: Db, rows: ConversationRow[]): Promise<void> {
  await kysely(db)
    .insertInto('conversations')
    .expression(rowsOf('conversations', rows))
    .onConflict((conflict) =>
      conflict.column('id').doUpdateSet((eb) => {
        const both = <Column extends keyof ConversationRow>(column: Column) =>
          [
            sql.ref<ConversationRow[Column]>(`conversations.${column}`),
            sql.ref<ConversationRow[Column]>(`excluded.${column}`),
          ] as const;
        return {
          remote: sql<string>`inet_merge(${sql.join(both('remote'))})`,
          first_place: least(...both('first_place')),
          last_place: greatest(...both('last_place')),
          is_answered: greatest(...both('is_answered')),
          connections: eb('conversations.connections', '+', eb.ref('excluded.connections')),
          first_seen: least(...both('first_seen')),
          last_seen: greatest(...both('last_seen')),
          rule_ids: eb.ref('excluded.rule_ids'),
        };
      }),
    )
    .execute();
}

async function storeMinutes(db: Db, records: readonly Judged[]): Promise<void> {
  if (records.length === 0) return;
  const rows = mergedBy(
    records,
    ({ id, last }) => `${id} ${Math.floor(last / MINUTE_MS)}`,
    (same) => ({
      conversation_id: same[0].id,
      start: startOf(MINUTE_MS, same[0].last),
      connections: sumOf(same, ({ connections }) => connections),
    }),
  );
  await kysely(db)
    .insertInto('traffic_minutes')
    .expression(rowsOf('traffic_minutes', rows))
    .onConflict((conflict) =>
      conflict.columns(['conversation_id', 'start']).doUpdateSet((eb) => ({
        connections: eb('traffic_minutes.connections', '+', eb.ref('excluded.connections')),
      })),
    )
    .execute();
}

async function storeDrift(db: Db, records: readonly Judged[]): Promise<void> {
  if (records.length === 0) return;
  const rows = mergedBy(
    records,
    ({ id }) => id,
    (same) => ({
      conversation_id: same[0].id,
      project_id: same[0].port.project_id,
      seen_at: lastOf(same),
    }),
  );
  await kysely(db)
    .insertInto('traffic_drift')
    .expression(rowsOf('traffic_drift', rows))
    .onConflict((conflict) =>
      conflict
        .column('conversation_id')
        .doUpdateSet((eb) => ({ seen_at: eb.ref('excluded.seen_at') })),
    )
    .execute();
}
