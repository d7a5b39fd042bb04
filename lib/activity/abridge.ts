import { ENTRY_LISTS, entryKey, type Snapshot } from '@/lib/model/changed-fields';
import { listEdit } from '@/lib/policy/list-edit';

import type { Logged } from './describe';
import { MOST_UNCHANGED_ENTRIES } from './schema';

type States = Pick<Logged, 'before' | 'after'>;

/** The list of an address group or a port group. */
function listIn(object: Snapshot): { field: string; entries: unknown[] } | undefined {
  const field = ENTRY_LISTS.find((name) => Array.isArray(object[name]));
  return field ? { field, entries: object[field] as unknown[] } : undefined;
}

function without(entries: readonly unknown[], others: readonly unknown[]): unknown[] {
  const keys = new Set(others.map(entryKey));
  return entries.filter((entry) => !keys.has(entryKey(entry)));
}

/** Keeps of a long list only the entries that left and came, and counts the others. */
export function abridge({ before, after }: States): States {
  const [was, is] = [before && listIn(before), after && listIn(after)];
  if (!was || !is) return { before, after };
  const edit = listEdit(was.entries, is.entries);
  const [left, came] = [without(edit.left, edit.came), without(edit.came, edit.left)];
  const unchanged_entries = was.entries.length - left.length;
  if (unchanged_entries <= MOST_UNCHANGED_ENTRIES) return { before, after };
  return {
    before: { ...before, [was.field]: left, unchanged_entries },
    after: { ...after, [is.field]: came, unchanged_entries },
  };
}

export function isAbridged({ before }: States): boolean {
  return before?.unchanged_entries !== undefined;
}

/** Fills in the entries that were left out, from a later state of the group. */
export function unabridge({ before = {}, after = {} }: States, later: Snapshot): Required<States> {
  const [left = [], came = []] = [listIn(before)?.entries, listIn(after)?.entries];
  const { field = '', entries = [] } = listIn(later) ?? {};
  const others = without(entries, [...left, ...came]);
  const whole = ({ unchanged_entries, ...state }: Snapshot, own: unknown[]): Snapshot => ({
    ...state,
    [field]: [...others, ...own],
  });
  return { before: whole(before, left), after: whole(after, came) };
}
