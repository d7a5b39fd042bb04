import { abridge } from '@/lib/activity/abridge';
import { describeChange, type Logged } from '@/lib/activity/describe';
import { findExisting, referencesOf, subjectIdOf } from '@/lib/activity/names';
import type { Db } from '@/lib/db/database';
import { anyOf, insertRows, kysely } from '@/lib/db/query';
import { RULE_SOURCES } from '@/lib/model/affected-by';
import type { Change } from '@/lib/model/change';
import type { Snapshot } from '@/lib/model/changed-fields';
import type { Write } from '@/lib/model/context';
import type { FullImpact } from '@/lib/model/schemas/impact';
import { SHAREABLE_KINDS } from '@/lib/model/schemas/shares';
import type { Names } from '@/lib/policy/describe-rule';
import { groupBy } from '@/lib/policy/group-by';
import { nameOf } from '@/lib/policy/name-of';

type Recorded = Logged & { projectId: string | null; subjectId: string; references: string[] };

/** The kinds whose changes a borrower sees. Not shares: they would name the other borrowers. */
const LENT_KINDS: readonly string[] = [...SHAREABLE_KINDS, 'rule'];

/** Records a write in the transaction that makes it, so the log cannot miss or invent one. */
export async function recordActivity(
  { db, actor }: Write,
  announced: readonly Change[],
  { impact, undoes }: { impact: FullImpact; undoes?: string },
): Promise<void> {
  const changes = announced.map(toRecorded);
  const allNames = await loadNames(db, changes);
  const borrowers = await loadBorrowers(db, changes.filter(isLent));
  const id = crypto.randomUUID();
  const namesOf = (ids: string[]): Names =>
    new Map(
      ids.filter((each) => allNames.has(each)).map((each) => [each, allNames.get(each) ?? '']),
    );

  const rows = changes.map((change, position) => {
    const { kind, before, after, projectId, subjectId } = change;
    const names = namesOf(change.references);
    const users = (isLent(change) && borrowers.get(subjectId)) || [];
    const borrower_ids = users.map((user) => user.project_id).filter((each) => each !== projectId);
    return {
      activity_id: id,
      position,
      kind,
      object_id: change.id,
      subject_id: subjectId,
      project_id: projectId,
      borrower_ids,
      before: before as object | undefined,
      after: after as object | undefined,
      names: Object.fromEntries(names),
      words: wordsOf(change, names),
      shared_words: borrower_ids.length > 0 ? wordsOf(change, namesOf([subjectId])) : '',
    };
  });
  const affected = [...new Set(impact.cases.map(({ project }) => project.id))];
  const concerned = rows.flatMap((row) => row.borrower_ids.concat(row.project_id ?? []));
  const entry = {
    id,
    user_id: actor.userId,
    user_name: actor.userName,
    at: new Date(),
    project_ids: [...new Set([...affected, ...concerned])],
    affected_ids: affected,
    impact: impact as object,
    undoes,
  };
  await insertRows(db, 'activity', [entry]);
  await insertRows(db, 'activity_changes', rows);
}

function toRecorded({ kind, id, projectId, ...states }: Change): Recorded {
  // A group that is only renamed need not carry its thousands of rules, twice.
  const isEdit = states.before && states.after;
  const abridged = abridge(states as Pick<Logged, 'before' | 'after'>);
  const [before, after] = [abridged.before, abridged.after].map((state) => {
    const kept = isEdit ? { ...state, security_group_rules: undefined } : state;
    return kept && (JSON.parse(JSON.stringify(kept)) as Snapshot);
  });
  const subjectId = subjectIdOf(kind, id, after ?? before ?? {});
  const references = projectId ? [subjectId, projectId] : [subjectId];
  for (const state of [before, after]) referencesOf(state, references);
  return { kind, id, projectId, before, after, subjectId, references };
}

function isLent({ kind }: Recorded): boolean {
  return LENT_KINDS.includes(kind);
}

function wordsOf(change: Logged, names: Names): string {
  const { text, fields } = describeChange(change, names);
  return [text, ...fields.flatMap(Object.values)].join(' ');
}

/** What this write deleted is no longer in the database, but its name is in the change. */
async function loadNames(db: Db, changes: readonly Recorded[]): Promise<Names> {
  const existing = await findExisting(
    db,
    changes.flatMap((change) => change.references),
  );
  const named = [
    ...changes.map(({ id, before, after }) => [id, (after ?? before)?.name] as const),
    ...[...existing].map(([id, { name }]) => [id, name] as const),
  ];
  return new Map(
    named.flatMap(([id, name]) => (typeof name === 'string' ? [[id, nameOf({ id, name })]] : [])),
  );
}

/** The projects that use each shared object. They see its changes, also those that alter no traffic. */
async function loadBorrowers(
  db: Db,
  changes: readonly Recorded[],
): Promise<Map<string, { project_id: string }[]>> {
  if (changes.length === 0) return new Map();
  const ids = [...new Set(changes.map((change) => change.subjectId))];
  const query = kysely(db);
  const shared = query
    .selectFrom('rbac_policies')
    .select('object_id as id')
    .distinct()
    .where('object_id', '=', anyOf(ids));
  const rows = await query
    .selectFrom(shared.as('shared'))
    .crossJoinLateral((outer) =>
      outer
        .selectFrom('securitygrouprules')
        .select('project_id')
        .where((eb) =>
          eb.or(Object.values(RULE_SOURCES).map((column) => eb(column, '=', eb.ref('shared.id')))),
        )
        .union(
          outer
            .selectFrom('memberships')
            .innerJoin('interfaces', 'interfaces.id', 'interface_id')
            .select('project_id')
            .whereRef('security_group_id', '=', 'shared.id'),
        )
        .as('users'),
    )
    .select(['shared.id', 'users.project_id'])
    .execute();
  return groupBy(rows, (row) => row.id);
}
