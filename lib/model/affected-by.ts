import { type SelectQueryBuilder, sql, type SqlBool, type StringReference } from 'kysely';

import {
  ANY_OPERATOR_POLICY,
  COMPILED_KINDS,
  type CompiledKind,
  type ObjectKey,
  objectKey,
  splitKey,
} from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import { anyOf, kysely } from '@/lib/db/query';
import type { Rule } from '@/lib/policy/rule';

/** The ids among the keys of a change, by kind. */
export type ChangedIds = Readonly<Record<CompiledKind, string[]>>;

/** What a rule takes its values from, and the column that names each. */
export const RULE_SOURCES = {
  address_group: 'remote_address_group_id',
  member_set: 'remote_group_id',
  port_group: 'port_group_id',
} as const satisfies Partial<Record<CompiledKind, string>>;

export interface Affected {
  /** What changed itself. */
  readonly changed: ChangedIds;
  /** The security groups whose rules changed, or name something that did. */
  readonly groupIds: string[];
  /** The operator policies that changed, came or went, or that name something that changed. */
  readonly policyIds: string[];
}

/** What a change reaches. Inside a write, ask again after waiting for a lock. */
export async function affectedBy(db: Db, keys: readonly ObjectKey[]): Promise<Affected> {
  const changed = idsByKind(keys);
  const query = kysely(db);
  const columns = Object.values(RULE_SOURCES);
  const naming = query
    .selectFrom('securitygrouprules')
    .select(['security_group_id as id', sql.lit(false).as('is_policy'), ...columns])
    .unionAll(
      query
        .selectFrom('operator_rules')
        .select(['policy_id as id', sql.lit(true).as('is_policy'), ...columns]),
    );
  const readers = await selectAffected(
    query.selectFrom(naming.as('rule')).select(['id', 'is_policy']).distinct(),
    changed,
    RULE_SOURCES,
  );
  const withReaders = (ids: string[], arePolicies: boolean): string[] => [
    ...new Set([...ids, ...readers.flatMap((at) => (at.is_policy === arePolicies ? at.id : []))]),
  ];
  const policies = changed.operator_policy.filter((id) => id !== splitKey(ANY_OPERATOR_POLICY).id);
  return {
    changed,
    groupIds: withReaders(changed.rule_set, false),
    policyIds: withReaders(policies, true),
  };
}

/** The inverse of `affectedBy`: the keys of the changes that reach a rule through what it names. */
export function sourcesOf({ selector, remote }: Rule): ObjectKey[] {
  const ids: Record<keyof typeof RULE_SOURCES, string | null> = {
    address_group: remote.kind === 'address-group' ? remote.id : null,
    member_set: remote.kind === 'group' ? remote.id : null,
    port_group: selector.kind === 'ports' ? selector.portGroupId : null,
  };
  return Object.entries(ids).flatMap(([kind, id]) =>
    id ? objectKey(kind as CompiledKind, id) : [],
  );
}

export function idsByKind(keys: readonly ObjectKey[]): ChangedIds {
  const ids = Object.fromEntries(
    COMPILED_KINDS.map((kind) => [kind, [] as string[]]),
  ) as ChangedIds;
  for (const { kind, id } of [...new Set(keys)].map(splitKey)) ids[kind].push(id);
  return ids;
}

/**
 * Runs a query on the rows that name a changed object, or on all if anything may have changed.
 * `links` gives the column that holds each kind's id.
 */
export async function selectAffected<Tables, From extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, From, Row>,
  changed: Partial<ChangedIds> | undefined,
  links: Partial<Record<CompiledKind, StringReference<Tables, From>>>,
): Promise<Row[]> {
  if (!changed) return query.execute();
  const tests = COMPILED_KINDS.flatMap((kind) => {
    const [column, ids] = [links[kind], changed[kind]];
    return column && ids?.length ? { column, ids } : [];
  });
  if (tests.length === 0) return [];
  return query
    .where((eb) =>
      eb.or(tests.map(({ column, ids }) => sql<SqlBool>`${sql.ref(column)} = ${anyOf(ids)}`)),
    )
    .execute();
}
