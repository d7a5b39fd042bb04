import { type BriefEntry, briefEntry } from '@/lib/activity/brief';
import { getEntry, listActivity, listAuthors } from '@/lib/activity/read';
import type { ActivityPage, Entry } from '@/lib/activity/schema';
import { OPERATORS_KINDS } from '@/lib/activity/scope';
import { undoRefusal } from '@/lib/activity/undo/undo';
import { isOperator } from '@/lib/auth/permissions';
import type { Read } from '@/lib/model/context';
import { isServiceError } from '@/lib/model/errors';
import { nounOf, OBJECT_KINDS } from '@/lib/model/kinds';
import { filterText, firstParam, type SearchParams } from '@/lib/model/table-query';

export type ActivityFilters = Record<'q' | 'kind' | 'user' | 'object' | 'cursor', string>;

export interface ActivityView extends Pick<ActivityPage, 'next_cursor'> {
  entries: BriefEntry[];
  filters: ActivityFilters;
  kinds: { value: string; label: string }[];
  authors: string[];
}

export interface OpenEntry {
  entry: Entry;
  offset: number;
  /** Why the viewer cannot undo it. */
  refusal: string | undefined;
}

export async function viewActivity(read: Read, params: SearchParams): Promise<ActivityView> {
  const param = (name: string): string => filterText(firstParam(params, name) ?? '').slice(0, 255);
  const filters = {
    q: param('q'),
    kind: param('kind'),
    user: param('user'),
    object: param('object'),
    cursor: param('page'),
  };
  const page = await unlessRefused(listActivity(read, filters));
  const kinds = OBJECT_KINDS.filter(
    (kind) => isOperator(read.actor) || !OPERATORS_KINDS.includes(kind),
  );
  return {
    entries: page?.entries.map(briefEntry) ?? [],
    next_cursor: page?.next_cursor ?? null,
    filters,
    kinds: kinds.map((value) => ({ value, label: nounOf(value) })),
    authors: await listAuthors(read),
  };
}

/** Gives nothing for an entry that is not there for the viewer. */
export async function viewEntry(read: Read, params: SearchParams): Promise<OpenEntry | undefined> {
  const id = firstParam(params, 'item') ?? '';
  const offset = firstParam(params, 'from') ?? '0';
  const entry = await unlessRefused(getEntry(read, id, { offset }));
  return entry && { entry, offset: Number(offset), refusal: await undoRefusal(read, id) };
}

/** An address can be mistyped, which is no reason to fail the whole page. */
function unlessRefused<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: unknown) => {
    if (isServiceError(error) && [400, 404].includes(error.status)) return undefined;
    throw error;
  });
}
