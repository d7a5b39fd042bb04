import { sql, type SqlBool } from 'kysely';
import { z } from 'zod';
import { textArray } from '@/lib/db/query';
import type { Read } from '@/lib/model/context';
import { type ShownConversation, type Traffic, trafficQuery } from '@/lib/model/schemas/traffic';
import { type Cursor, cursorInput, formatCursor } from './cursor';
import { listGaps } from './gaps';
import { presentConversations } from './present';
import { countedSince, loadConversations, selectConversations } from './read';
import { type ConversationRow, keptSince } from './stored';

/** Only `first_seen` can be paged: by `last_seen`, a row that is seen again jumps past the cursor. */
export const pageQuery = trafficQuery.extend({
  order: z.enum(['first_seen', 'last_seen']).default('first_seen'),
  cursor: cursorInput.optional(),
});

export type PageQuery = z.infer<typeof pageQuery>;

export interface TrafficPage {
  rows: ShownConversation[];
  next: Cursor | undefined;
}

export type TrafficList = Traffic & { has_more: boolean };

/** A cursor that follows a page by `last_seen` names each of its rows, so only a short page can have one. */
export async function listTraffic(
  read: Read,
  query: PageQuery,
  { isPaged = query.order === 'first_seen' } = {},
): Promise<TrafficList> {
  const { rows, next } = await loadTrafficPage(read, query);
  return {
    traffic: rows,
    next_cursor: next && isPaged ? formatCursor(next) : null,
    has_more: next !== undefined,
    ...(await listGaps(read, { ...query, since: query.cursor?.since ?? query.since })),
  };
}

/** With the connections of the period that was asked for. */
export async function loadTrafficPage(read: Read, query: PageQuery): Promise<TrafficPage> {
  const { limit, cursor } = query;
  const since = cursor?.since ?? query.since ?? keptSince();
  const isByLastUse = query.order === 'last_seen' && !cursor;
  const load = isByLastUse ? loadConversations : loadListed;
  const found = await load(read, { ...query, since }, limit + 1);
  const page = found.slice(0, limit);
  const rows = await presentConversations(read, await countedSince(read.db, page, since));

  const last = found.length > limit ? page.at(-1) : undefined;
  if (!last) return { rows, next: undefined };
  if (isByLastUse) return { rows, next: { since, shown: page.map(({ id }) => id) } };
  const after = { listedAt: last.listed_at, id: last.id };
  return { rows, next: { since, after, shown: cursor?.shown ?? [] } };
}

async function loadListed(read: Read, asked: PageQuery, limit: number): Promise<ConversationRow[]> {
  const { after, shown = [] } = asked.cursor ?? {};
  let { query } = await selectConversations(read, asked);
  if (shown.length > 0) query = query.where(sql<SqlBool>`id <> ALL(${textArray(shown)}::uuid[])`);
  if (after) {
    query = query
      .where('listed_at', '<=', after.listedAt)
      .where((eb) => eb('listed_at', '<', after.listedAt).or('id', '<', after.id));
  }
  return query.orderBy('listed_at', 'desc').orderBy('id', 'desc').limit(limit).execute();
}
