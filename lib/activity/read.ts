import type { z } from 'zod';

import type { Prisma } from '@/lib/db/database';
import { byId } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { containing } from '@/lib/model/table-query';
import { validate } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';

import { presentEntries } from './present';
import { type ActivityPage, activityQuery, type Entry, entryQuery } from './schema';
import { type Scope, scopeOf } from './scope';

const CHANGES_LISTED = 3;
export const CHANGES_PER_PAGE = 100;

type Query = z.infer<typeof activityQuery>;

/** Newest first. A filter looks only at what the viewer may see, so a match gives nothing away. */
export async function listActivity(read: Read, input: unknown = {}): Promise<ActivityPage> {
  const scope = await scopeOf(read);
  const query = validate(activityQuery, input);
  const { object, kind, q, user, cursor, limit } = query;
  const matching = changesMatching(scope, query);
  const conditions: Prisma.ActivityWhereInput[] = [scope.entries];
  if (object || kind || q) conditions.push({ changes: { some: matching } });
  if (user) {
    const OR = [{ user_id: user }, { user_name: user }];
    conditions.push({ OR, changes: { some: scope.own } });
  }
  if (cursor) conditions.push({ sequence: { lt: await sequenceOf(read, cursor) } });

  const rows = await read.db.activity.findMany({
    where: { AND: conditions },
    orderBy: { sequence: 'desc' },
    take: limit + 1,
  });
  const shown = { where: matching, take: CHANGES_LISTED };
  const entries = await presentEntries(read, scope, rows.slice(0, limit), shown);
  return { entries, next_cursor: rows.length > limit ? (entries.at(-1)?.id ?? null) : null };
}

export async function getEntry(read: Read, id: string, input: unknown = {}): Promise<Entry> {
  const scope = await scopeOf(read);
  const { offset: skip } = validate(entryQuery, input);
  const rows = await read.db.activity.findMany({ where: { AND: [byId(id), scope.entries] } });
  const shown = { where: scope.visible, skip, take: CHANGES_PER_PAGE, withObjects: true };
  const [entry] = await presentEntries(read, scope, rows, shown);
  return entry ?? entryNotFound(id);
}

export function entryNotFound(id: string): never {
  throw new ServiceError(
    'HTTPNotFound',
    `Activity entry ${quoted(String(id))} could not be found.`,
  );
}

/** Who has changed the viewer's objects. */
export async function listAuthors(read: Read): Promise<string[]> {
  const { entries, own } = await scopeOf(read);
  const rows = await read.db.activity.groupBy({
    by: ['user_name'],
    where: { AND: [entries, { changes: { some: own } }] },
    orderBy: { user_name: 'asc' },
  });
  return rows.map((row) => row.user_name);
}

function changesMatching(
  scope: Scope,
  { object, kind, q }: Query,
): Prisma.ActivityChangeWhereInput {
  const words = (q ?? '').split(/\s+/).filter(Boolean).map(containing);
  const visible = [
    { AND: [scope.own, ...words.map((word) => ({ words: word }))] },
    { AND: [scope.borrowed, ...words.map((word) => ({ shared_words: word }))] },
  ];
  return {
    OR: visible,
    AND: [
      ...(object ? [{ OR: [{ object_id: object }, { subject_id: object }] }] : []),
      ...(kind ? [{ kind }] : []),
    ],
  };
}

/** A cursor is an entry's id. The sequence number itself would tell how busy other projects are. */
async function sequenceOf({ db }: Read, id: string): Promise<bigint> {
  const row = await db.activity.findUnique({ where: { id }, select: { sequence: true } });
  if (row) return row.sequence;
  throw fieldError(
    'HTTPBadRequest',
    'cursor',
    'cursor must be the next_cursor of an earlier page.',
  );
}
