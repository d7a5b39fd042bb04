import { EVERYONE } from '@/lib/model/access';
import { changedFields, type Snapshot } from '@/lib/model/changed-fields';
import type { Read } from '@/lib/model/context';
import { isServiceError } from '@/lib/model/errors';
import { nounOf } from '@/lib/model/kinds';
import type { Names } from '@/lib/policy/describe-rule';
import { DEFAULT_GROUP_NAME } from '@/lib/resources/security-groups/default-group';

import { type Logged, titleOf } from '../describe';
import { describeField, labelOf } from '../differences';
import { findExisting, policyRulesIn, referencesOf, rulesIn } from '../names';
import { hasExpired, isSameRule } from './restore-group';
import { type Reversal, reversalOf } from './reversals';

/** These decide no traffic, so a later edit of one does not stand in the way of an undo. */
export const COSMETIC = ['name', 'description', 'tags'];

const OBSTACLES_NAMED = 5;

/** Why these changes cannot be taken back as things stand, each reason a sentence. */
export async function findObstacles(
  read: Read,
  changes: readonly Logged[],
  names: Names,
): Promise<string[]> {
  const net = new Map<string, Logged>();
  for (const change of changes) {
    const key = `${change.kind} ${change.id}`;
    net.set(key, { ...change, before: (net.get(key) ?? change).before });
  }
  const felt = [...net.values()].filter(({ before, after }) =>
    before && after ? changedFields(before, after).length > 0 : (before ?? after),
  );
  if (felt.length === 0) return ['It changed nothing.'];

  const final = felt.map((change) => finalObstacle(change, names)).find(Boolean);
  if (final) return [final];

  const ids = new Set(changes.map(({ id }) => id));
  const obstacles = await lostReferences(read, felt, ids, names);
  for (const change of felt) {
    if (obstacles.length >= OBSTACLES_NAMED) break;
    const since = await whatHappenedSince(read, change, ids, names);
    if (since) obstacles.push(`The ${titleOf(change, names)} ${since}.`);
  }
  return obstacles.slice(0, OBSTACLES_NAMED);
}

/** What no later change can mend. */
function finalObstacle(change: Logged, names: Names): string | undefined {
  const { kind, before, after } = change;
  const reversal = reversalOf(kind);
  if (!reversal) return `Changes of this kind (${nounOf(kind)}) have no undo.`;
  const title = titleOf(change, names);
  if ((before ?? after)?.managed_by) return `The ${title} is managed by a cluster.`;
  if (before && hasExpired(before)) {
    return `The ${title} would already have expired, at ${before.expires_at}. To allow it again, add a new rule.`;
  }
  const expired = after && policyRulesIn(before).find(hasExpired);
  if (expired) {
    return `A rule of ${title} would already have expired, at ${expired.expires_at}. To have it again, add a new rule.`;
  }
  if (before && after) {
    const settable = [...reversal.fields, 'tags'];
    const other = changedFields(before, after).find((field) => !settable.includes(field));
    return other && `The ${labelOf(other)} of ${title} cannot be set back.`;
  }
  if (kind === 'security_group' && (before ?? after)?.name === DEFAULT_GROUP_NAME) {
    return 'A default security group comes and goes with its project.';
  }
  if (!after && !reversal.create) {
    return `A new ${nounOf(kind)} would have another id, and nothing would be attached to it.`;
  }
  return undefined;
}

async function lostReferences(
  { db }: Read,
  changes: readonly Logged[],
  restored: ReadonlySet<string>,
  names: Names,
): Promise<string[]> {
  const needed = [...new Set(changes.flatMap(({ before }) => referencesOf(before)))];
  const existing = await findExisting(db, needed);
  return needed
    .filter((id) => id !== EVERYONE && !existing.has(id) && !restored.has(id))
    .map((id) => `It needs ${names.get(id) ?? id}, which has since been deleted.`);
}

export async function findCurrent(read: Read, { kind, id }: Logged): Promise<Snapshot | undefined> {
  return reversalOf(kind)
    ?.get(read, id)
    .catch((error: unknown) => {
      if (isServiceError(error) && error.status === 404) return undefined;
      throw error;
    });
}

async function whatHappenedSince(
  read: Read,
  { kind, id, before, after }: Logged,
  ownIds: ReadonlySet<string>,
  names: Names,
): Promise<string | undefined> {
  if (!after) return undefined;
  const reversal = reversalOf(kind) as Reversal;
  const current = await findCurrent(read, { kind, id });
  if (!current) return 'has since been deleted';

  // Old ports with a newer source would make a rule that never existed, and may be wider than both.
  const edited = before ? changedFields(before, after) : COSMETIC;
  const moved = changedFields(after, current).filter((field) =>
    COSMETIC.includes(field) ? edited.includes(field) : reversal.fields.includes(field),
  );
  if (moved.length > 0) {
    const existing = await findExisting(read.db, referencesOf(current));
    const known = new Map([
      ...names,
      ...[...existing].map(([id, { name }]) => [id, name] as const),
    ]);
    const told = moved.map((field) => describeMove(field, after, current, known));
    return `has changed since (${told.join('; ')})`;
  }
  return before ? undefined : laterAdditions(read, { id, after, current }, ownIds);
}

function describeMove(name: string, before: Snapshot, after: Snapshot, names: Names): string {
  if (name === 'rules') return 'its rules';
  if (name === 'quarantine') return after.quarantine ? 'it has new terms' : 'it was lifted';
  const { field, before: was, after: is } = describeField(name, { before, after }, names);
  if (was && is) return `${field}: ${was} became ${is}`;
  return `${field}: ${was ? `${was} removed` : is ? `${is} added` : 'reordered'}`;
}

/** Deleting an object takes its rules, subnets and shares along, also those that came later. */
async function laterAdditions(
  { db }: Read,
  { id, after, current }: { id: string; after: Snapshot; current: Snapshot },
  ownIds: ReadonlySet<string>,
): Promise<string | undefined> {
  const isLater = (other: { id?: unknown }): boolean => !ownIds.has(String(other.id));
  const isInitial = (rule: Snapshot): boolean =>
    rulesIn(after).some((initial) => isSameRule(initial, rule));
  if (rulesIn(current).some((rule) => isLater(rule) && !isInitial(rule))) {
    return 'has had rules added or changed since';
  }
  if (((current.subnets ?? []) as string[]).some((subnet) => isLater({ id: subnet }))) {
    return 'has been given a subnet since';
  }
  if (!('shared' in current)) return undefined;
  const select = { id: true } as const;
  const referring = await db.rule.findMany({ where: { remote_group_id: id }, select });
  if (referring.some(isLater)) return 'has since been named in a rule';
  const shares = await db.share.findMany({ where: { object_id: id }, select });
  return shares.some(isLater) ? 'has been shared since' : undefined;
}
