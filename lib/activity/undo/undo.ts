import { denialReason, type Permission } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { authorize, byId } from '@/lib/model/access';
import { changedFields, type Snapshot } from '@/lib/model/changed-fields';
import type { Read, Write } from '@/lib/model/context';
import { isServiceError, ServiceError } from '@/lib/model/errors';
import { openOperatorPolicies } from '@/lib/resources/operator-policies/write';
import { setTags, type TaggableKind } from '@/lib/resources/tags';

import { isAbridged, unabridge } from '../abridge';
import type { Logged } from '../describe';
import { isReference, policyRulesIn, rulesIn } from '../names';
import { namesIn, toLogged } from '../present';
import { asQuarantine } from '../quarantine';
import { entryNotFound } from '../read';
import { scopeOf } from '../scope';
import { COSMETIC, findCurrent, findObstacles } from './obstacles';
import { withoutRuleIds } from './operator-reversals';
import { pick } from './restore-group';
import { type Reversal, reversalOf } from './reversals';

const NOT_OURS = "It changed something that is not your project's to change.";

/** Why the actor cannot undo an entry now. A service may yet refuse, which the preview shows. */
export async function undoRefusal(read: Read, id: string): Promise<string | undefined> {
  const changes = await loadOwnChanges(read, id);
  const denial = denialReason(read.actor, permissionFor(changes));
  return denial ?? (changes ? obstaclesTo(read, id, changes) : NOT_OURS);
}

/** Takes back all of an entry or none, last change first. Write it with `{ undoes: id }`. */
export async function undoEntry(write: Write, id: string): Promise<void> {
  authorize(write, 'policy:write');
  const changes = await loadOwnChanges(write, id);
  if (!changes) throw new ServiceError('PolicyNotAuthorized', `This cannot be undone. ${NOT_OURS}`);
  authorize(write, permissionFor(changes));
  const projectIds = new Set(changes.flatMap((change) => change.project_id ?? []));
  for (const projectId of [...projectIds].sort()) await write.lock(projectId);
  if (changes.some(({ kind }) => kind === 'operator_policy')) await openOperatorPolicies(write);

  const obstacles = await obstaclesTo(write, id, changes);
  if (obstacles) throw new ServiceError('Conflict', `This cannot be undone. ${obstacles}`);

  const newIds = new Map<string, string>();
  try {
    for (const change of (await inFull(write, changes)).toReversed())
      await takeBack(write, change, newIds);
  } catch (error) {
    if (!isServiceError(error)) throw error;
    // The caller sent no fields, and a 404 would say that the entry is missing.
    const code = [400, 404].includes(error.status) ? 'Conflict' : error.code;
    const { blockers } = error.details;
    throw new ServiceError(code, `This cannot be undone. ${error.message}`, { blockers });
  }
}

/** A quarantine stands in the history of a project's interface, and yet is not the project's to take back. */
function permissionFor(changes: readonly Prisma.ActivityChangeModel[] = []): Permission {
  return changes.map(toLogged).some(asQuarantine) ? 'policies:manage' : 'policy:write';
}

/** Gives nothing unless every change of the entry is the actor's own. */
async function loadOwnChanges(
  read: Read,
  id: string,
): Promise<Prisma.ActivityChangeModel[] | undefined> {
  const { entries, own } = await scopeOf(read);
  const entry = await read.db.activity.findFirst({
    where: { AND: [byId(id), entries] },
    select: { _count: true, changes: { where: own, orderBy: { position: 'asc' } } },
  });
  if (!entry) return entryNotFound(id);
  return entry.changes.length === entry._count.changes ? entry.changes : undefined;
}

async function obstaclesTo(
  read: Read,
  id: string,
  changes: readonly Prisma.ActivityChangeModel[],
): Promise<string | undefined> {
  if (await read.db.activity.count({ where: { undoes: id } })) return 'It has been undone already.';
  const names = new Map(changes.flatMap((change) => [...namesIn(change)]));
  return (await findObstacles(read, await inFull(read, changes), names)).join(' ') || undefined;
}

/** Fills in what the log left out of long lists, working back from the groups as they are now. */
async function inFull(read: Read, rows: readonly Prisma.ActivityChangeModel[]): Promise<Logged[]> {
  const later = new Map<string, Snapshot | undefined>();
  const whole: Logged[] = [];
  for (let change of rows.map(toLogged).map(toUndoable).toReversed()) {
    if (isAbridged(change)) {
      const state = later.get(change.id) ?? (await findCurrent(read, change));
      if (state) change = { ...change, ...unabridge(change, state) };
    }
    later.set(change.id, change.before);
    whole.push(change);
  }
  return whole.reverse();
}

function toUndoable(change: Logged): Logged {
  const { kind, before, after } = change;
  if (kind !== 'operator_policy') return asQuarantine(change) ?? change;
  return {
    ...change,
    before: before && withoutRuleIds(before),
    after: after && withoutRuleIds(after),
  };
}

/** `newIds` leads from each deleted object to the one that this undo made in its place. */
async function takeBack(write: Write, change: Logged, newIds: Map<string, string>): Promise<void> {
  const { get, create, update, remove, fields, fixed = [] } = reversalOf(change.kind) as Reversal;
  const target = { id: newIds.get(change.id) ?? change.id };
  if (!change.before) return remove(write, target);

  const before = redirected(change.before, newIds);
  if (!change.after) {
    const input = pick(before, [...fields, ...fixed, 'project_id', 'tags']);
    const created = await create?.(write, input, before);
    if (created) newIds.set(change.id, created.id);
    return;
  }
  const edited = changedFields(change.before, change.after);
  if (edited.some((field) => field !== 'tags')) {
    const current = await get(write, target.id);
    const keptLabels = pick(
      current,
      COSMETIC.filter((field) => !edited.includes(field)),
    );
    await update(write, target, pick({ ...before, ...keptLabels }, fields), current);
  }
  if (edited.includes('tags')) {
    await setTags(write, change.kind as TaggableKind, target, { tags: before.tags });
  }
}

function redirected(object: Snapshot, newIds: ReadonlyMap<string, string>): Snapshot {
  const follow = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(follow) : (newIds.get(value as string) ?? value);
  const references = Object.entries(object)
    .filter(([field]) => isReference(field))
    .map(([field, value]) => [field, follow(value)]);
  const lists = Object.entries({
    security_group_rules: rulesIn(object),
    rules: policyRulesIn(object),
  })
    .filter(([, rules]) => rules.length > 0)
    .map(([field, rules]) => [field, rules.map((rule) => redirected(rule, newIds))]);
  return { ...object, ...Object.fromEntries([...references, ...lists]) };
}
