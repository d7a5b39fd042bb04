import { isOperator } from '@/lib/auth/permissions';
import { anyOf, kysely } from '@/lib/db/query';
import type { Read } from '@/lib/model/context';
import type { ShownConversation } from '@/lib/model/schemas/traffic';
import { QUARANTINE } from '@/lib/policy/operator/policy';
import type { ConversationRow } from './stored';

type Row = Pick<ConversationRow, 'rule_ids'>;

/** Gives a function for the quarantine or the one policy that all of a row's rules are of, if the actor may know it. */
export async function loadDeciders(
  { db, actor }: Pick<Read, 'db' | 'actor'>,
  rows: readonly Row[],
): Promise<(row: Row) => ShownConversation['decided_by']> {
  const ids = [...new Set(rows.flatMap((row) => row.rule_ids))];
  const query = kysely(db)
    .selectFrom('operator_rules as rule')
    .innerJoin('operator_policies as policy', 'policy.id', 'policy_id')
    .select(['rule.id as rule_id', 'policy.id', 'policy.name'])
    .where('rule.id', '=', anyOf(ids))
    .$if(!isOperator(actor), (all) =>
      all.where((eb) =>
        eb('policy.project_id', 'is', null).or('policy.project_id', '=', actor.projectId),
      ),
    );
  const found = ids.length > 0 ? await query.execute() : [];
  const policies = new Map(found.map(({ rule_id, ...policy }) => [rule_id, policy]));

  return ({ rule_ids: [first = '', ...others] }) => {
    if (first.startsWith(QUARANTINE)) return { kind: 'quarantine' };
    const policy = policies.get(first);
    const isAlone = policy && others.every((id) => policies.get(id)?.id === policy.id);
    return isAlone ? { kind: 'operator_policy', ...policy } : null;
  };
}
