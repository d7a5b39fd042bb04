import type { ChangeListener } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import { checkLimit } from '@/lib/model/validate';
import { quoted } from '@/lib/policy/parsed';

/** Judges the policies as the whole write leaves them, so that one apply may swap two priorities. */
export const checkPolicyList: ChangeListener = async ({ db, limits }, changes) => {
  if (!changes.some(({ kind, after }) => kind === 'operator_policy' && after)) return;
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
  checkLimit('rules', await db.operatorRule.count(), limits.operatorRules, 'operator rules in all');
  const passes = await db.operatorRule.count({ where: { action: 'pass' } });
  checkLimit('rules', passes, limits.passRules, 'rules that pass, in all operator policies');
};
