import { isDeepStrictEqual } from 'node:util';

import { formatEntry } from './schemas/port-group-entries';
import type { PortEntry } from './schemas/port-groups';

/** An object as the log keeps it: as the API showed it then. */
export type Snapshot = Readonly<Record<string, unknown>>;

/** These follow from other attributes, or from other objects. */
const DERIVED = new Set([
  'created_at',
  'normalized_cidr',
  'revision_number',
  'security_group_rules',
  'shared',
  'status',
  'subnets',
  'target_project',
  'tenant_id',
  'text',
  'updated_at',
]);

/** The attributes in which two states of one object differ. The order of a group's entries means nothing. */
export function changedFields(before: Snapshot, after: Snapshot): string[] {
  const comparable = (object: Snapshot, field: string): unknown =>
    ENTRY_LISTS.includes(field)
      ? new Set((object[field] as unknown[] | undefined)?.map(entryKey))
      : (object[field] ?? null);
  return Object.keys({ ...before, ...after }).filter(
    (field) =>
      !DERIVED.has(field) &&
      !isDeepStrictEqual(comparable(before, field), comparable(after, field)),
  );
}

/** Of an address group and of a port group. */
export const ENTRY_LISTS = ['addresses', 'ports'];

export function entryKey(entry: unknown): string {
  return typeof entry === 'string' ? entry : formatEntry(entry as PortEntry);
}
