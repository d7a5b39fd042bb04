import { isDeepStrictEqual } from 'node:util';

import { MOST_OPERATOR_RULES } from '@/lib/compile/ovn/operator/port-sets';
import { kysely } from '@/lib/db/query';
import { netChanges } from '@/lib/model/change';
import type { ChangeListener, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import type { Transition } from '@/lib/model/kinds/descriptor';
import type { ShownOperatorPolicy } from '@/lib/model/schemas/operator-policies';
import { checkLimit } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';

import { keepMembersWithinAcls, keepPoliciesWithinAcls } from './acl-budget';

/** What a rule passes is cut out of every later one, and each hole takes a dozen prefixes to write. */
const MOST_PASSED_ENTRIES = 1000;

/** Judges the policies as the whole write leaves them, so that one apply may swap two priorities. */
export const checkPolicyList: ChangeListener = async (write, changes) => {
  const { db, limits } = write;
  const mayGrow = !netChanges(changes, 'operator_policy').every(onlyLosesRules);
  if (mayGrow || changes.some(({ kind }) => kind === 'address_group'))
    await checkPassedLists(write);
  if (!mayGrow) return keepMembersWithinAcls(write, changes);
  const policies = await db.operatorPolicy.findMany({
    select: { name: true, priority: true },
    orderBy: [{ priority: 'asc' }, { updated_at: 'asc' }],
  });
  checkLimit('name', policies.length, limits.operatorPolicies, 'operator policies');
  policies.forEach(({ name, priority }, at) => {
    const previous = policies[at - 1];
    if (previous?.priority !== priority) return;
    const message = `Operator policies ${quoted(previous.name)} and ${quoted(name)} would both have priority ${priority}. Each needs its own.`;
    throw fieldError('Conflict', 'priority', message);
  });
  checkLimit(
    'rules',
    await db.operatorRule.count(),
    Math.min(limits.operatorRules, MOST_OPERATOR_RULES),
    'operator rules in all',
  );
  const passes = await db.operatorRule.count({ where: { action: 'pass' } });
  checkLimit('rules', passes, limits.passRules, 'rules that pass, in all operator policies');
  await keepPoliciesWithinAcls(write, changes);
};

/** No limit refuses this, or a rule would outlive its expiry once a limit had been lowered. */
function onlyLosesRules({ before, after }: Transition<ShownOperatorPolicy>): boolean {
  if (!before || !after) return !after;
  const kept = new Set(after.rules.map(({ id }) => id));
  const rules = before.rules.filter(({ id }) => kept.has(id));
  const { revision_number, updated_at } = after;
  return isDeepStrictEqual(after, { ...before, rules, revision_number, updated_at });
}

async function checkPassedLists({ db }: Write): Promise<void> {
  const long = await kysely(db)
    .selectFrom('operator_rules')
    .innerJoin('address_groups', 'address_groups.id', 'remote_address_group_id')
    .select(({ fn }) => ['name', fn<number>('cardinality', ['addresses']).as('entries')])
    .where('action', '=', 'pass')
    .orderBy('entries', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!long) return;
  checkLimit(
    'addresses',
    long.entries,
    MOST_PASSED_ENTRIES,
    `entries in ${quoted(long.name)}, an address group that a pass rule names`,
  );
}
